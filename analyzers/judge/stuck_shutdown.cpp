#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// The JVM has been told to exit, and waits for a hook that is held up.
namespace dumpsleuth {
namespace {

bool has_long_exited(const Thread& thread) {
  return thread.reading.is_exiting && thread.history.has_lasted(kHungSeconds);
}

// A hook that looks again and again seems to be at work, though nothing else in the JVM does anything any more.
void add_endless_hooks(Docket& docket) {
  const Scene& scene = docket.scene;
  const auto does_something = [](const Thread& t) {
    return (t.history.was_busy && t.in_application) || (!t.is_idle() && t.activity() == Activity::Running);
  };
  for (Part* part : docket.open_parts({Prospect::Queued})) {
    if (!scene.any(part->waiters, has_long_exited)) continue;
    Finding finding = docket.blame(*part, FindingKind::StuckShutdown, docket.last_holders(*part, false));
    finding.sign = Sign::Lasted;
    finding.doubts = {Gap::HolderMayReturn};
    const bool drains = scene.any(part->waiters, [](const Thread& t) {
      return t.activity() == Activity::AwaitingExecutor && t.reading.timed && t.history.motion == Motion::Still;
    });
    // One wait with a deadline, for workers that get on, ends either way.
    if (drains || std::ranges::any_of(scene.threads, does_something)) finding.severity = Severity::Warning;
    docket.add(std::move(finding), part);
  }
}

}  // namespace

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
    if (finding.sign == Sign::None && scene.any(exiting, has_long_exited)) finding.sign = Sign::Lasted;
    const bool has_just_begun = scene.all(exiting, [&](const Thread& t) {
      return t.dumped != nullptr && t.dumped->age_seconds.value_or(kGraceSeconds) < kGraceSeconds;
    });
    const bool may_time_out = scene.all(finding.culprits, [](const Thread& t) { return t.reading.timed; });
    if (finding.sign == Sign::None && (has_just_begun || may_time_out)) finding.severity = Severity::Warning;
    finding.doubts = {Gap::HolderMayReturn};
    docket.add(std::move(finding), part);
  }
  add_endless_hooks(docket);
}

}  // namespace dumpsleuth
