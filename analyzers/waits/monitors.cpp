#include "analyzers/waits/dumped_locks.h"
#include "analyzers/waits/locks.h"
#include "analyzers/waits/unowned.h"

namespace dumpsleuth {

void add_monitors(const Scene& scene, WaitGraph& graph) {
  DumpedLocks locks(scene, graph);
  UnownedResources unowned(scene, graph);
  const MissingEvidence missing{"The evidence does not show who holds the monitor.", std::string(kTakeThreadDumps)};
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    const LockWait* wait = thread.dumped_wait();
    const bool is_entering = thread.activity() == Activity::EnteringMonitor;
    if (!is_entering && (wait == nullptr || wait->kind != WaitKind::ObjectWait)) continue;

    if (const std::optional<ResourceIndex> monitor = locks.awaited_by(index, ResourceKind::Monitor)) {
      graph.add_wait(index, {.resource = *monitor, .is_passive = !is_entering});
    } else if (is_entering) {
      const LockRef lock = wait != nullptr ? wait->lock : LockRef{};
      unowned.add_waiter(index, lock.id, lock_resource(ResourceKind::Monitor, lock.class_name, lock.id), missing);
    }
  }
}

}  // namespace dumpsleuth
