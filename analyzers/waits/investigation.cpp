#include "analyzers/waits/investigation.h"

#include "analyzers/waits/pools/find_pools.h"
#include "analyzers/waits/waits.h"

namespace dumpsleuth {

Investigation::Investigation(const Captures& captures)
    : scene(join_captures(captures)),
      pools(find_pools(scene)),
      executors(find_executors(scene)),
      ownership(find_owners(scene, pools, executors)) {
  graph.waits.resize(scene.threads.size());
#define DUMPSLEUTH_WAIT(name) name(*this);
#include "analyzers/waits/waits.def"
#undef DUMPSLEUTH_WAIT

  if (scene.heap == nullptr || scene.heap->source().losses.empty()) return;
  for (Resource& resource : graph.resources) {
    if (resource.object != 0) resource.gaps.insert(Gap::HeapDamaged);
  }
}

}  // namespace dumpsleuth
