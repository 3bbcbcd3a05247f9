#include "analyzers/grouping.h"
#include "analyzers/judge/detectors.h"

// A dump's own word that there is a deadlock is never lost, even where its locks cannot be followed.
namespace dumpsleuth {

void find_reported_deadlocks(Docket& docket) {
  const Scene& scene = docket.scene;
  const std::vector<ThreadIndex> reported = scene.threads_where([](const Thread& thread) {
    return thread.dumped != nullptr && !thread.moved && thread.dumped->reported_deadlocked;
  });
  if (reported.empty() ||
      std::ranges::any_of(reported, [&](ThreadIndex thread) { return docket.is_explained(thread); }))
    return;
  docket.add({.kind = FindingKind::Deadlock, .culprits = reported, .doubts = {Gap::CycleOnlyReported}});
}

}  // namespace dumpsleuth
