#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// The JVM has been told to exit, and waits for a hook that is held up.
namespace dumpsleuth {

void find_stuck_shutdown(Docket& docket) {
  const Scene& scene = docket.scene;
  // An orderly shutdown has a grace period of about this.
  constexpr double kGraceSeconds = 10;
  for (Part* part : docket.open_parts({Prospect::Timeout, Prospect::Stalled})) {
    const std::vector<ThreadIndex> exiting =
        scene.those(part->waiters, [](const Thread& t) { return t.reading.is_exiting; });
    if (exiting.empty()) continue;
    Finding finding =
        docket.blame(*part, FindingKind::StuckShutdown, part->stuck.empty() ? part->waiters : part->stuck);
    finding.sign = sign_of_hang(docket, *part);
    const bool has_just_begun = scene.all(exiting, [&](const Thread& t) {
      return t.dumped != nullptr && t.dumped->age_seconds.value_or(kGraceSeconds) < kGraceSeconds;
    });
    const bool may_time_out = scene.all(finding.culprits, [](const Thread& t) { return t.reading.timed; });
    if (finding.sign == Sign::None && (has_just_begun || may_time_out)) finding.severity = Severity::Warning;
    finding.doubts = {Gap::HolderMayReturn};
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
