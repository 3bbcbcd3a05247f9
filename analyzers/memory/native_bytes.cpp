#include "analyzers/memory/native_bytes.h"

#include <algorithm>

#include "analyzers/java/object.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {
namespace {

// Netty cuts these from the large chunks of its pool. Whoever keeps them keeps the chunks.
bool is_pooled_buffer(const HeapClass& type) {
  return type.name.ends_with("DirectByteBuf") && ancestor_named(&type, "buffer.PooledByteBuf") != nullptr;
}

std::uint64_t size_in(const JavaObject& number) { return std::max<std::int64_t>(number.count().value_or(0), 0); }

}  // namespace

NativeBytes::NativeBytes(const Heap& heap) : heap_(heap) {
  // The JDK's own classes are a mapped file, behind a buffer that native code made.
  for (const ObjectId reader : objects_with(heap, {"memoryMap", "imagePath"}).items) {
    not_own_[JavaObject(heap, reader).first_of({"memoryMap.att", "memoryMap"}).id()] = INT32_MAX;
  }
  std::vector<const HeapClass*> pooled;
  std::ranges::copy_if(heap.classes(), std::back_inserter(pooled),
                       [](const HeapClass* type) { return is_pooled_buffer(*type); });
  for (const ObjectId id : heap.contents()->instances_of(pooled, SIZE_MAX)) {
    not_own_[JavaObject(heap, id).first_of({"chunk.memory.att", "chunk.memory"}).id()] += of(id);
  }
}

bool NativeBytes::is_buffer(const HeapClass& type) {
  return type.name == "java.nio.DirectByteBuffer" || is_pooled_buffer(type);
}

std::uint64_t NativeBytes::of(ObjectId buffer) const {
  const JavaObject object(heap_, buffer);
  if (object["chunk"]) return size_in(object["maxLength"]);
  // A slice or a duplicate has its parent in `att`, and a mapped file takes no memory of the JVM's.
  if (object["att"] || object["fd"] || object["segment"]) return 0;
  const std::uint64_t capacity = size_in(object["capacity"]);
  const auto found = not_own_.find(buffer);
  return capacity - (found != not_own_.end() ? std::min(found->second, capacity) : 0);
}

}  // namespace dumpsleuth
