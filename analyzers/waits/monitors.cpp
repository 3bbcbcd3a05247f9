#include "analyzers/waits/dumped_locks.h"
#include "analyzers/waits/unowned.h"
#include "analyzers/waits/waits.h"

namespace dumpsleuth {

// Owners of monitors are not in a heap, so these come from the thread dump.
void add_monitors(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  DumpedLocks locks(scene, graph);
  UnownedResources unowned(scene, graph);
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    const LockWait* wait = thread.dumped_wait();
    const bool is_entering = thread.activity() == Activity::EnteringMonitor;
    if (thread.reading.reason == Reason::TakesTurns) continue;
    if (!is_entering && (wait == nullptr || wait->kind != WaitKind::ObjectWait)) continue;

    if (const std::optional<ResourceIndex> monitor = locks.awaited_by(index, ResourceKind::Monitor)) {
      // Some dumps name as the owner a thread that has released the monitor in Object.wait.
      if (std::ranges::count(graph.resources[*monitor].holds, index, &Hold::thread) > 0) continue;
      graph.add_wait(index, {.resource = *monitor, .is_passive = !is_entering});
    } else if (is_entering) {
      const LockRef lock = wait != nullptr ? wait->lock : LockRef{};
      unowned.add_waiter(index, lock.id, lock_resource(ResourceKind::Monitor, lock.class_name, lock.id),
                         Gap::MonitorOwnerUnknown);
    }
  }
}

}  // namespace dumpsleuth
