#include "analyzers/grouping.h"
#include "analyzers/judge/detectors.h"

// A pool has room or is stopped, and nothing is being done to serve its waiters.
namespace dumpsleuth {

void find_lost_wakeups(Docket& docket) {
  const Scene& scene = docket.scene;
  const WaitGraph& graph = docket.graph;
  for (Part* part : docket.open_parts({Prospect::Stalled})) {
    const std::vector<ResourceIndex> unfilled = filtered(part->resources, [&](ResourceIndex index) {
      const Resource& resource = graph.resources[index];
      return resource.pool != nullptr && resource.is_stranded && !resource.holders_unknown;
    });
    if (unfilled.empty()) continue;
    Finding finding = docket.blame(*part, FindingKind::LostWakeup, {});
    finding.roots = unfilled;
    const Pool& first = *graph.resources[unfilled.front()].pool;
    if (first.stop != PoolStop::None) {
      finding.kind = FindingKind::StoppedPool;
      if (first.stop == PoolStop::Suspended) finding.doubts.insert(Gap::PoolMayResume);
    } else if (first.library->creates_in_background && !(first.idle > 0) && !first.creator_is_parked) {
      finding.kind = FindingKind::StuckCreation;
      finding.doubts.insert(Gap::BetweenSteps);
    }
    for (const ResourceIndex index :
         finding.kind == FindingKind::LostWakeup ? unfilled : std::vector<ResourceIndex>()) {
      const Resource& pool = graph.resources[index];
      append(finding.culprits, pool.waiters);
      if (pool.pool->refills) finding.doubts.insert(Gap::PoolRefills);
      if (pool.in_use != 0) finding.doubts.insert(Gap::HolderMayReturn);
      if (!scene.all(pool.waiters, [](const Thread& t) { return t.history.seen_twice && !t.reading.timed; }))
        finding.doubts.insert(Gap::BetweenSteps);
    }
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
