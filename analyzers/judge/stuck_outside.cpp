#include <set>

#include "analyzers/grouping.h"
#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// Threads that wait for a socket, a pipe, a process or native code that does not answer, and whoever waits for them.
namespace dumpsleuth {
namespace {

// Stuck workers are joined by their fellows. A thread of another kind that has only just come may make the same call
// well.
std::vector<ThreadIndex> without_passers_by(const Scene& scene, const std::vector<ThreadIndex>& threads) {
  std::set<std::uint32_t> stuck_families;
  for (const ThreadIndex index : scene.those(threads, [](const Thread& t) { return t.history.lasts(); }))
    stuck_families.insert(scene.threads[index].family);
  return scene.those(threads, [&](const Thread& thread) {
    return stuck_families.empty() || thread.history.motion != Motion::Arrived || stuck_families.contains(thread.family);
  });
}

}  // namespace

void find_stuck_outside(Docket& docket) {
  const Scene& scene = docket.scene;
  for (Part* part : docket.open_parts({Prospect::Stalled})) {
    const std::vector<ThreadIndex> outside = filtered(part->stuck, [&](ThreadIndex index) {
      const Thread& thread = scene.threads[index];
      const Resource* awaited = docket.graph.awaited_by(index);
      const bool may_be_outside = thread.disposition == Disposition::Unknown && thread.reading.is_outside();
      return thread.disposition == Disposition::Outside || may_be_outside || thread.activity() == Activity::Carrying ||
             (awaited != nullptr && awaited->waker == Waker::Peer);
    });
    const Sign sign = outside.empty() ? Sign::None : sign_of_hang(docket, *part);
    if (sign == Sign::None) continue;
    Finding finding = docket.blame(*part, FindingKind::SilentPeer, without_passers_by(scene, outside));
    const auto is_held = [&](ResourceIndex index) { return !docket.graph.resources[index].holds.empty(); };
    if (std::ranges::any_of(finding.roots, is_held)) finding.kind = FindingKind::StuckHolders;
    finding.sign = sign;
    const bool are_carriers = scene.all(outside, [](const Thread& t) { return t.activity() == Activity::Carrying; });
    finding.doubts = {are_carriers ? Gap::HolderMayReturn : Gap::PeerMayAnswer};
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
