#include <array>

#include "analyzers/java/frames.h"
#include "analyzers/judge/detectors.h"
#include "analyzers/judge/signs.h"

// Threads that use CPU and get nowhere. A long computation looks the same, so it is an error only where a request, a
// loop or other threads wait behind it.
namespace dumpsleuth {
namespace {

bool has_idle_fellows(const Scene& scene, const Thread& thread) {
  const Family* family = scene.family_of(thread);
  return family != nullptr && family->idle > 0;
}

bool holds_up_its_own(const Scene& scene, const Thread& thread) {
  if (thread.history.motion != Motion::Burns || thread.disposition != Disposition::Spinning) return false;
  const bool stops_scheduler = thread.reading.is_periodic && thread.history.is_in_one_library_call &&
                               thread.history.seconds >= kHungSeconds && !has_idle_fellows(scene, thread);
  if (stops_scheduler) return true;
  // Where every worker is busy, the same ones are caught at the same work by chance.
  return thread.reading.loop != Loop::None || thread.history.is_in_short_call ||
         (thread.reading.reason == Reason::InRequest && (thread.is_virtual || has_idle_fellows(scene, thread)));
}

bool runs_cancelled_task(const Scene& scene, const Thread& thread) {
  constexpr std::int64_t kCancelled = 4;  // And the states after it, in which the runner is interrupted.
  const std::optional<std::size_t> frame = find_call(thread.stack, std::array{Call{"FutureTask", "run"}});
  return frame && thread.history.motion == Motion::Burns &&
         std::ranges::any_of(scene.locals(thread, *frame, *frame), [&](const JavaObject& task) {
           return task.is_a("FutureTask") && task["state"].integer() >= kCancelled;
         });
}

}  // namespace

void find_spins(Docket& docket) {
  const Scene& scene = docket.scene;
  const auto burns = [](const Thread& t) {
    return t.disposition == Disposition::Spinning || t.history.motion == Motion::Burns;
  };
  for (Part* part : docket.open_parts({Prospect::Stalled})) {
    const std::vector<ThreadIndex> spinners = scene.those(part->stuck, burns);
    if (spinners.empty()) continue;
    // A `main` that waits for a batch is held up only by a straggler: its fellows are done, or it is stuck in one call.
    const auto has_done_its_share = [](const Thread& t) {
      return has_call(t.jdk_frames(), {{"ForkJoinTask", "invoke"}});
    };
    const bool straggles = scene.any(spinners, [&](const Thread& t) {
      return has_idle_fellows(scene, t) || t.history.is_in_one_library_call;
    }) || (spinners.size() == 1 && scene.any(part->waiters, has_done_its_share));
    const bool is_waited_for = scene.any(straggles ? part->waiters : threads_behind(scene, *part),
                                         [](const Thread& t) { return t.history.lasts(); });
    // jstack lists no virtual threads, so their number must do for how long they have waited.
    const bool has_unlisted_crowd =
        scene.those(part->waiters, [](const Thread& t) { return t.is_virtual && t.dumped == nullptr; }).size() >=
            kCrowd &&
        scene.any(spinners, [](const Thread& t) { return t.history.seconds >= kHungSeconds; });
    const bool takes_carriers = std::ranges::any_of(part->resources, [&](ResourceIndex index) {
      const Resource& resource = docket.graph.resources[index];
      return resource.kind == ResourceKind::Carriers && !resource.waiters.empty();
    });
    const bool has_burnt = scene.any(spinners, [](const Thread& t) { return t.history.motion == Motion::Burns; });
    const bool is_cancelled = scene.any(spinners, [&](const Thread& t) { return runs_cancelled_task(scene, t); });
    const bool is_error = ((is_waited_for || has_unlisted_crowd || takes_carriers) && has_burnt) || is_cancelled ||
                          scene.any(spinners, [&](const Thread& t) { return holds_up_its_own(scene, t); });
    if (!is_error && scene.all(spinners, [](const Thread& t) { return t.disposition == Disposition::Working; })) {
      part->prospect = Prospect::Queued;
      part->stuck.clear();
      continue;
    }
    Finding finding = docket.blame(*part, FindingKind::Spin, spinners);
    finding.severity = is_error ? Severity::Error : Severity::Warning;
    if (is_cancelled) finding.sign = Sign::Cancelled;
    finding.doubts = {Gap::LoopMayEnd};
    if (scene.any(spinners, [](const Thread& t) { return !t.history.cpu_share; }))
      finding.doubts.insert(Gap::CpuUnknown);
    if (!has_burnt) finding.doubts.insert(Gap::ProgressNotShown);
    docket.add(std::move(finding), part);
  }
}

}  // namespace dumpsleuth
