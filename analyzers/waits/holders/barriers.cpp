#include "analyzers/waits/holders/barriers.h"

#include <algorithm>
#include <array>

namespace dumpsleuth {
namespace {

constexpr auto kClosedClasses = std::to_array<std::string_view>({
    "java.lang.Thread",
    "java.lang.ThreadGroup",
    "java.lang.Class",
    "java.lang.ClassLoader",
    "java.lang.String",
    "AbstractQueuedSynchronizer$Node",
    "ThreadPoolExecutor",
    "ForkJoinPool",
    "ThreadPerTaskExecutor",
    "ThreadContainer",
});

}  // namespace

Barriers::Barriers(const Scene& scene, std::span<const Pool> pools)
    : heap_(*scene.sieve),
      statics_(heap_.static_references()),
      static_by_target_(statics_.size()),
      closures_(heap_.classes().size()) {
  for (const Reference& reference : statics_) static_by_target_.add(reference.to, &reference);
  for (const Pool& pool : pools) {
    for (const ObjectId part : pool.internals) pool_parts_.add(part, true);
    for (const Loan& loan : pool.loans) {
      for (const ObjectId record : loan.records) pool_parts_.add(record, true);
    }
  }
}

bool Barriers::has_closed_class(ObjectId id) const {
  const HeapClass* type = heap_.class_of(id);
  if (type == nullptr) return false;
  std::atomic<Closure>& closure = closures_[type->index];
  if (closure == Closure::Unknown) {
    const auto is_ancestor = [&](std::string_view name) { return ancestor_named(type, name) != nullptr; };
    closure = std::ranges::any_of(kClosedClasses, is_ancestor) ? Closure::Closed : Closure::Open;
  }
  return closure == Closure::Closed;
}

}  // namespace dumpsleuth
