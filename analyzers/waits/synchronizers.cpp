#include <map>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/waits/dumped_locks.h"
#include "analyzers/waits/read_write_locks.h"
#include "analyzers/waits/unowned.h"
#include "analyzers/waits/waits.h"

namespace dumpsleuth {
namespace {

ResourceKind kind_of_synchronizer(const Thread& thread) {
  if (thread.activity() == Activity::AcquiringPermit) return ResourceKind::Semaphore;
  const bool is_read_write = has_class_with(thread.jdk_frames(), "ReadWriteLock") ||
                             simple_name(thread.blocker.class_name()).starts_with("ReentrantReadWriteLock");
  return is_read_write ? ResourceKind::ReadWriteLock : ResourceKind::Lock;
}

class Synchronizers {
 public:
  Synchronizers(const Scene& scene, WaitGraph& graph)
      : scene_(scene), graph_(graph), dumped_(scene, graph), unowned_(scene, graph) {}

  void add_all() {
    std::map<ObjectId, std::vector<ThreadIndex>> behind_readers;
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
      const Thread& thread = scene_.threads[index];
      if (thread.mounting == Mounting::WantsCarrier) continue;
      // After a Condition's signal, its lock has to be taken again.
      const JavaObject lock_of_condition = thread.blocker["this$0"];
      const bool is_locking = thread.activity() == Activity::Locking || thread.activity() == Activity::AcquiringPermit;
      if (!is_locking && lock_of_condition["exclusiveOwnerThread"]) {
        graph_.add_wait(index, {.resource = owned(lock_of_condition, ResourceKind::Lock), .is_passive = true});
      }
      const JavaObject sync = lock_of_condition ? lock_of_condition : thread.blocker;
      if (!is_locking || thread.is_idle() || graph_.active_wait(index) != nullptr) continue;

      const ResourceKind kind = kind_of_synchronizer(thread);
      const JavaObject owner = sync["exclusiveOwnerThread"];
      if ((owner && kind == ResourceKind::ReadWriteLock) ||
          ((owner || owner.is_null()) && kind == ResourceKind::Lock)) {
        graph_.add_wait(index, {.resource = owned(sync, kind), .timed = thread.reading.timed});
      } else if (owner.is_null() && kind == ResourceKind::ReadWriteLock) {
        behind_readers[sync.id()].push_back(index);
      } else {
        add_from_dump(index, kind);
      }
    }
    for (const auto& [sync, waiters] : behind_readers) add_read_held_lock(scene_, scene_.object(sync), waiters, graph_);
  }

 private:
  ResourceIndex owned(const JavaObject& sync, ResourceKind kind) {
    const auto [entry, is_new] = by_object_.try_emplace(sync.id());
    if (!is_new) return entry->second;
    Resource lock = lock_resource(kind, sync.class_name(), sync.id());
    lock.object = sync.id();
    const JavaObject owner = sync["exclusiveOwnerThread"];
    if (const std::optional<ThreadIndex> holder = scene_.thread_of(owner)) {
      lock.holds.push_back({*holder, Basis::Read});
    } else if (owner && scene_.heap_is_whole()) {
      lock.lost = 1;
      lock.dead_owner = owner["name"].text(TextKind::ThreadName).value_or("");
    } else {
      lock.may_free = true;
      lock.holders_unknown = bool(owner);
    }
    return entry->second = graph_.add(std::move(lock));
  }

  void add_from_dump(ThreadIndex index, ResourceKind kind) {
    const Thread& thread = scene_.threads[index];
    if (const std::optional<ResourceIndex> lock = dumped_.awaited_by(index, kind)) {
      graph_.add_wait(index, {.resource = *lock, .timed = thread.reading.timed});
      return;
    }
    LockRef lock{thread.blocker.id(), thread.blocker.class_name()};
    if (!thread.blocker && thread.dumped_wait() != nullptr) lock = thread.dumped_wait()->lock;
    if (lock.class_name.empty() && kind == ResourceKind::Semaphore) lock.class_name = "Semaphore";
    Resource resource = lock_resource(kind, lock.class_name, lock.id);
    resource.object = thread.blocker.id();
    const bool has_no_owner = kind == ResourceKind::Semaphore || thread.blocker;
    unowned_.add_waiter(index, lock.id, std::move(resource),
                        has_no_owner ? Gap::OwnerNotRecorded : Gap::LockOwnerUnknown);
  }

  const Scene& scene_;
  WaitGraph& graph_;
  DumpedLocks dumped_;
  UnownedResources unowned_;
  std::unordered_map<ObjectId, ResourceIndex> by_object_;
};

}  // namespace

// ReentrantLock and its relatives, read-write locks and semaphores.
void add_synchronizers(Investigation& investigation) {
  Synchronizers(investigation.scene, investigation.graph).add_all();
}

}  // namespace dumpsleuth
