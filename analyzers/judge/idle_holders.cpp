#include "analyzers/judge/detectors.h"

// A worker has finished its task, and still has a loan or a lock.
namespace dumpsleuth {

void find_idle_holders(Docket& docket) {
  for (Part* part : docket.open_parts({Prospect::Stalled})) {
    const std::vector<ThreadIndex> resting = docket.scene.those(
        part->stuck, [](const Thread& thread) { return thread.reading.reason == Reason::KnownLoop; });
    if (resting.empty()) continue;
    Finding finding = docket.blame(*part, FindingKind::Leak, resting);
    if (finding.roots.empty()) continue;
    const ResourceKind kind = docket.graph.resources[finding.roots.front()].kind;
    if (kind != ResourceKind::Pool && kind != ResourceKind::Lock && kind != ResourceKind::ReadWriteLock) continue;
    finding.doubts = {Gap::HolderMayReturn};
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
