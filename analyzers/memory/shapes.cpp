#include "analyzers/memory/shapes.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "analyzers/memory/native_bytes.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

// Gives each distinct shape a number.
class ShapeTable {
 public:
  ShapeTable(const Heap& heap, std::vector<ObjectShape>& shapes)
      : heap_(heap), shapes_(shapes), native_(heap), caches_(worker_count()) {
    for (const HeapClass* type : heap.classes()) {
      class_objects_.add(type->id, type);
      is_special_.push_back(type->name == "java.lang.Class" || NativeBytes::is_buffer(*type));
    }
  }

  std::uint32_t number_of(const HeapPart::Object& object, std::size_t worker) {
    if (object.class_index == HeapPart::kNoClass || is_special_[object.class_index] != 0) return look_up(object);
    auto& cache = caches_[worker];
    Recent& recent = cache[scatter(object.shallow_bytes << 20 ^ object.class_index) >> (64 - kCacheBits)];
    if (recent.class_index != object.class_index || recent.bytes != object.shallow_bytes) [[unlikely]] {
      recent = {object.shallow_bytes, object.class_index, look_up(object)};
    }
    return recent.number;
  }

 private:
  struct Recent {
    std::uint64_t bytes = 0;
    std::uint32_t class_index = HeapPart::kNoClass;
    std::uint32_t number = 0;
  };
  static constexpr int kCacheBits = 13;

  [[gnu::noinline]] std::uint32_t look_up(const HeapPart::Object& object) {
    ObjectShape shape{.represents = class_objects_.value_or(object.id, nullptr), .amount = {1, object.shallow_bytes}};
    if (object.class_index != HeapPart::kNoClass) {
      shape.type = heap_.classes()[object.class_index];
      if (is_special_[object.class_index] != 0 && shape.represents == nullptr) {
        shape.amount.native_bytes = native_.of(object.id);
      }
    }
    const std::lock_guard lock(adding_);
    const auto [entry, is_new] = numbers_.try_emplace({shape.represents != nullptr ? object.id : 0, object.class_index,
                                                       object.shallow_bytes, shape.amount.native_bytes},
                                                      shapes_.size());
    if (is_new) shapes_.push_back(shape);
    return entry->second;
  }

  const Heap& heap_;
  std::vector<ObjectShape>& shapes_;
  NativeBytes native_;
  IdMap<const HeapClass*> class_objects_;
  std::vector<std::uint8_t> is_special_;  // By class: whether its instances differ in more than size.
  std::vector<std::array<Recent, 1 << kCacheBits>> caches_;
  std::map<std::array<std::uint64_t, 4>, std::uint32_t> numbers_;
  std::mutex adding_;
};

}  // namespace

Shapes::Shapes(const ObjectGraph& objects, const LargeArray<std::uint32_t>& positions, std::size_t count)
    : shapes_(1), indexes_(count) {
  ShapeTable table(objects.heap(), shapes_);
  std::mutex summing;
  objects.for_each_part(false, [&](const HeapPart& part, std::size_t worker) {
    Amount garbage;
    for (const HeapPart::Object& object : part.objects) {
      const std::uint32_t position = positions[objects.numbers().node(object.id)];
      if (position == 0) {
        garbage += {1, object.shallow_bytes};
      } else {
        // Atomic, for objects that a damaged dump has twice.
        std::atomic_ref(indexes_[position]).store(table.number_of(object, worker), std::memory_order_relaxed);
      }
    }
    const std::lock_guard lock(summing);
    left_out_ += garbage;
  });
}

}  // namespace dumpsleuth
