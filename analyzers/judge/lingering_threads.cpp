#include "analyzers/judge/lingering_threads.h"

#include <functional>

#include "analyzers/judge/detectors.h"

// The JVM waits to exit for threads that will never have anything to do.
namespace dumpsleuth {

std::vector<ThreadIndex> lingering_threads(const Scene& scene) {
  const auto waits_to_exit = [](const Thread& thread) {
    return thread.name == "DestroyJavaVM" && thread.stack.empty();
  };
  if (!scene.dump_is_whole() || !scene.dump->shows_daemons || std::ranges::none_of(scene.threads, waits_to_exit) ||
      scene.surroundings.listens || scene.surroundings.may_listen || scene.hides_virtual_threads) {
    return {};
  }
  const std::vector<ThreadIndex> keepers =
      scene.threads_where([](const Thread& thread) { return thread.is_daemon == false && !thread.stack.empty(); });
  const auto rests = [](const Thread& thread) { return thread.is_idle() || thread.activity() == Activity::Sleeping; };
  return scene.all(keepers, rests) ? keepers : std::vector<ThreadIndex>();
}

void find_lingering_threads(Docket& docket) {
  const Scene& scene = docket.scene;
  const std::vector<ThreadIndex> keepers = lingering_threads(scene);
  const auto may_get_work = [](const Thread& thread) {
    const bool is_loop = thread.activity() == Activity::Selecting || thread.reading.loop == Loop::Events;
    return thread.reading.reason == Reason::ReadsMessages || thread.reading.reason == Reason::KeepsAlive ||
           thread.reading.reason == Reason::TakesTurns || thread.reading.loop == Loop::UserInterface ||
           (!is_loop && (thread.reading.timed || thread.history.has_moved() || thread.history.was_busy));
  };
  const auto is_busy_for_them = [](const Thread& thread) { return thread.in_application && !thread.is_idle(); };
  if (keepers.empty() || !scene.all(keepers, std::mem_fn(&Thread::is_idle)) || scene.any(keepers, may_get_work) ||
      scene.surroundings.has_reader || std::ranges::any_of(scene.threads, is_busy_for_them)) {
    return;
  }
  Finding finding{.kind = FindingKind::CannotExit, .culprits = keepers, .doubts = {Gap::MayBeByDesign}};
  if (scene.looks < 2) finding.severity = Severity::Warning;
  docket.add(std::move(finding));
}

}  // namespace dumpsleuth
