#include "analyzers/waits/read_write_locks.h"

#include <algorithm>

#include "analyzers/java/collections.h"
#include "analyzers/java/frames.h"
#include "analyzers/waits/dumped_locks.h"

namespace dumpsleuth {
namespace {

// How often the thread holds the read lock.
std::int64_t read_holds(const Scene& scene, const JavaObject& sync, const Thread& thread) {
  if (!thread.object) return 0;
  if (sync["firstReader"].id() == thread.object.id()) return sync["firstReaderHoldCount"].integer().value_or(0);
  const ObjectId key = sync["readHolds"].id();
  for (const MapEntry& entry : entries_of(JavaObject(*scene.sieve, thread.object.id())["threadLocals"]).items) {
    if (entry.key.id() != key) continue;
    for (const MapEntry& kept : entries_of(thread.object["threadLocals"]).items) {
      if (kept.key.id() == key) return kept.value["count"].integer().value_or(0);
    }
  }
  return 0;
}

// The upper half of the state, which is an int up to JDK 24 and a long after.
std::int64_t shared_count(const JavaObject& sync) {
  const auto state = static_cast<std::uint64_t>(sync["state"].integer().value_or(0));
  return static_cast<std::int64_t>(sync.is_a("AbstractQueuedLongSynchronizer") ? state >> 32 : (state >> 16) & 0xFFFF);
}

}  // namespace

void add_read_held_lock(const Scene& scene, const JavaObject& sync, std::span<const ThreadIndex> waiters,
                        WaitGraph& graph) {
  Resource lock = lock_resource(ResourceKind::ReadWriteLock, sync.class_name(), sync.id());
  lock.object = sync.id();
  lock.needs_all = true;
  std::int64_t unaccounted = shared_count(sync);
  for (ThreadIndex index = 0; index < scene.threads.size() && unaccounted > 0; ++index) {
    const std::int64_t count = read_holds(scene, sync, scene.threads[index]);
    if (count > 0) lock.holds.push_back({index, Basis::Read});
    unaccounted -= std::max<std::int64_t>(count, 0);
  }
  if (unaccounted > 0 && scene.heap_is_whole()) {
    lock.lost = 1;
    // A running reader raises the state a moment before its own count.
    if (!std::all_of(waiters.begin(), waiters.end(),
                     [&](ThreadIndex t) { return scene.threads[t].history.seen_twice; })) {
      lock.gaps.insert(Gap::ReaderInFlight);
    }
  }
  const ResourceIndex index = graph.add(std::move(lock));

  // New readers queue behind a waiting writer, so they get on when it does, or when it gives up.
  const auto wants_to_write = [&](ThreadIndex t) {
    return has_call(scene.threads[t].stack, {{"ReentrantReadWriteLock$WriteLock", ""}});
  };
  const bool writer_stays = std::any_of(waiters.begin(), waiters.end(), [&](ThreadIndex t) {
    return wants_to_write(t) && !scene.threads[t].reading.timed;
  });
  for (const ThreadIndex waiter : waiters) {
    graph.add_wait(waiter, {.resource = index, .timed = scene.threads[waiter].reading.timed || !writer_stays});
  }
}

}  // namespace dumpsleuth
