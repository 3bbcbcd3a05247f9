#pragma once

#include <cstdint>
#include <unordered_map>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

// The memory outside the heap that direct buffers stand for, with each byte counted once.
class NativeBytes {
 public:
  explicit NativeBytes(const Heap& heap);

  static bool is_buffer(const HeapClass& type);
  std::uint64_t of(ObjectId buffer) const;

 private:
  const Heap& heap_;
  std::unordered_map<ObjectId, std::uint64_t> not_own_;  // By buffer, what does not count for it.
};

}  // namespace dumpsleuth
