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
    "ThreadPoolExecutor",
    "ForkJoinPool",
    "ThreadPerTaskExecutor",
    "ThreadContainer",
});

}  // namespace

Barriers::Barriers(const Scene& scene, std::span<const Pool> pools)
    : heap_(*scene.sieve), statics_(heap_.static_references()) {
  std::stable_sort(statics_.begin(), statics_.end(),
                   [](const Reference& a, const Reference& b) { return a.to < b.to; });
  for (const Pool& pool : pools) {
    pool_parts_.insert(pool.internals.begin(), pool.internals.end());
    for (const Loan& loan : pool.loans) pool_parts_.insert(loan.records.begin(), loan.records.end());
  }
}

const Reference* Barriers::static_reference_to(ObjectId id) const {
  const auto found = std::lower_bound(statics_.begin(), statics_.end(), id,
                                      [](const Reference& reference, ObjectId to) { return reference.to < to; });
  return found != statics_.end() && found->to == id ? &*found : nullptr;
}

bool Barriers::has_closed_class(ObjectId id) const {
  const HeapClass* type = heap_.class_of(id);
  if (type == nullptr) return false;
  const auto [entry, is_new] = closed_classes_.try_emplace(type, false);
  if (is_new) {
    entry->second = std::any_of(kClosedClasses.begin(), kClosedClasses.end(),
                                [&](std::string_view name) { return ancestor_named(type, name) != nullptr; });
  }
  return entry->second;
}

}  // namespace dumpsleuth
