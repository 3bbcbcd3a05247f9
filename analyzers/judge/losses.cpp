#include <set>

#include "analyzers/grouping.h"
#include "analyzers/judge/detectors.h"

// Loans that no thread has, and locks whose owner has ended.
namespace dumpsleuth {

void find_losses(Docket& docket) {
  const WaitGraph& graph = docket.graph;
  std::set<ResourceIndex> reported;
  for (Part* part : docket.open_parts({Prospect::Never})) {
    if (part->resources.empty()) continue;
    Finding finding = docket.blame(*part, FindingKind::Leak, {});
    const std::vector<ResourceIndex> lost =
        filtered(part->resources, [&](ResourceIndex r) { return graph.resources[r].lost > 0; });
    if (lost.empty()) {
      finding.kind = FindingKind::UnexplainedWait;  // Such as a pool of size 0.
    } else {
      finding.roots = lost;
    }
    reported.insert(lost.begin(), lost.end());
    docket.add(std::move(finding), part);
  }

  // Subscribers never give theirs back, so with the rest lost the waiters are as badly off.
  for (Part* part : docket.open_parts({Prospect::Stalled, Prospect::Queued})) {
    const std::vector<ResourceIndex> drained = filtered(part->resources, [&](ResourceIndex index) {
      const Resource& pool = graph.resources[index];
      const auto subscribes = [&](const Hold& hold) {
        return pool.pool->flavour.is_subscriber(docket.scene.threads[hold.thread]);
      };
      return pool.pool != nullptr && pool.lost > 0 && !pool.holds.empty() &&
             std::ranges::all_of(pool.holds, subscribes);
    });
    if (drained.empty()) continue;
    Finding finding = docket.blame(*part, FindingKind::Leak, {});
    finding.roots = drained;
    reported.insert(drained.begin(), drained.end());
    docket.add(std::move(finding), part);
  }

  // Loans that are surely lost are a leak even while the pool still works, or hangs for another reason as well.
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& pool = graph.resources[index];
    if (pool.pool == nullptr || pool.counts_elsewhere || reported.contains(index)) continue;
    if (pool.lost > pool.maybe_kept && (pool.gaps.empty() || !pool.waiters.empty())) {
      docket.add({.kind = FindingKind::Leak, .waiters = pool.waiters, .resources = {index}, .roots = {index}});
    }
  }
  docket.add_followers();
}

}  // namespace dumpsleuth
