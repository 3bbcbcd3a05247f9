#include "analyzers/investigation.h"

#include "analyzers/scene/join.h"
#include "analyzers/waits/guesses.h"
#include "analyzers/waits/locks.h"
#include "analyzers/waits/pools/find_pools.h"
#include "analyzers/waits/pools/pool_resources.h"

namespace dumpsleuth {
namespace {

void doubt_damaged_heap(const Scene& scene, WaitGraph& graph) {
  if (scene.heap == nullptr) return;
  for (Resource& resource : graph.resources) {
    if (resource.object == 0) continue;
    for (const std::string& loss : scene.heap->source().losses) {
      resource.doubts.push_back({loss, scene.how_to_get(Need::Holders)});
    }
  }
}

}  // namespace

Investigation::Investigation(std::span<const ThreadDump* const> series, const Heap* heap, const Heap* sieve)
    : scene(join_captures(series, heap, sieve)),
      pools(find_pools(scene)),
      executors(find_executors(scene)),
      ownership(find_owners(scene, pools, executors)) {
  graph.waits.resize(scene.threads.size());
  ExecutorResources executor_resources(scene, executors, graph);
  // Pools come first: their waiters sit in the same semaphores, futures and conditions as everybody's.
  add_pools(scene, pools, ownership, executor_resources, graph);
  add_monitors(scene, graph);
  add_synchronizers(scene, graph);
  add_class_initialisation(scene, graph);
  add_joins(scene, graph);
  add_futures(scene, executor_resources, graph);
  guess_holders(scene, graph);
  add_backlogs(scene, executor_resources, graph);
  add_carriers(scene, graph);
  doubt_damaged_heap(scene, graph);
}

}  // namespace dumpsleuth
