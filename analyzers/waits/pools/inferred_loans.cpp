#include "analyzers/waits/pools/inferred_loans.h"

#include <unordered_set>

#include "analyzers/java/collections.h"

namespace dumpsleuth {

void infer_loans(const Scene& scene, std::span<Pool> pools) {
  std::unordered_map<ObjectId, Pool*> by_object;
  std::vector<ObjectId> objects;
  for (Pool& pool : pools) {
    if (!pool.loans_inferred) continue;
    for (const ObjectId part : pool.internals) {
      if (by_object.emplace(part, &pool).second) objects.push_back(part);
    }
  }
  if (objects.empty()) return;

  std::unordered_set<ObjectId> seen;
  for (const Reference& reference : scene.sieve->referrers(objects, kMostItems).items) {
    if (reference.field != "key" && reference.field != "dataSource" && reference.field != "memberOf") continue;
    const JavaObject referrer = scene.object(reference.from);
    const JavaObject handle = reference.field == "key" ? referrer.first_of({"value", "val"}) : referrer;
    if (handle && seen.insert(handle.id()).second) {
      by_object.at(referrer[reference.field].id())->loans.push_back({.handles = {handle.id()}});
    }
  }
}

}  // namespace dumpsleuth
