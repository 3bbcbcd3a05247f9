#include <algorithm>
#include <functional>
#include <map>

#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/waits/waits.h"

// The carriers of virtual threads. A suspended virtual thread needs one to go on, which matters if it holds something.
namespace dumpsleuth {
namespace {

// The JDK's default limit on the carriers that it adds for threads in Object.wait.
constexpr std::size_t kMostCarriers = 256;

struct Scheduler {
  std::vector<ThreadIndex> mounted;
  std::vector<ThreadIndex> unmounted;
};

Resource carriers_held_by(std::span<const ThreadIndex> mounted, Basis basis) {
  Resource carriers{.kind = ResourceKind::Carriers, .capacity = mounted.size(), .in_use = mounted.size()};
  carriers.add_holds(mounted, basis);
  return carriers;
}

// Object.wait and file I/O add a carrier for as long as they last.
bool is_made_up_for(const Thread& thread) {
  return has_call(thread.jdk_frames(), {{"java.lang.Object", "wait"}}) || thread.activity() == Activity::Pipe;
}

std::vector<bool> holders_of_anything(const WaitGraph& graph) {
  return graph.holders_of(std::vector<bool>(graph.resources.size(), true));
}

// A lock that was released to a virtual thread stays free, and its queue asleep, until that thread has a carrier.
void hand_free_locks_on(const Scene& scene, std::span<const ThreadIndex> woken, WaitGraph& graph) {
  std::unordered_map<ObjectId, ThreadIndex> next_in_line;
  for (const ThreadIndex thread : woken) {
    const Thread& waiter = scene.threads[thread];
    const JavaObject lock = waiter.blocker["this$0"] ? waiter.blocker["this$0"] : waiter.blocker;
    if (waiter.mounting == Mounting::WantsCarrier && lock) next_in_line.emplace(lock.id(), thread);
  }
  for (Resource& lock : graph.resources) {
    const auto next = is_lock(lock.kind) && lock.holds.empty() ? next_in_line.find(lock.object) : next_in_line.end();
    if (next == next_in_line.end() || lock.lost > 0) continue;
    lock.holds.push_back({next->second, Basis::Derived});
    lock.may_free = lock.is_stranded = false;
    lock.gaps.insert(Gap::WakerInferred);
  }
}

// A pinned thread waits for a task that no thread runs, so that task is likely to be waiting for a carrier.
void put_tasks_behind(ResourceIndex carriers, const Scene& scene, WaitGraph& graph) {
  for (const Hold& hold : graph.resources[carriers].holds) {
    const Wait* wait = graph.active_wait(hold.thread);
    const Thread& pinned = scene.threads[hold.thread];
    if (wait == nullptr || !pinned.reading.awaits_result() || !client_frames(pinned).empty()) continue;
    Resource& signal = graph.resources[wait->resource];
    if (!is_signal(signal.kind) || !signal.is_stranded || signal.waker != Waker::Unknown) continue;
    signal.behind.push_back(carriers);
    signal.may_free = signal.is_stranded = false;
    signal.gaps.insert(Gap::RestsOnGuess);
  }
}

// Pinned threads wait for a pool whose loans no thread is seen with, so those that the heap does not show have them.
void put_unseen_holders_behind(ResourceIndex carriers, WaitGraph& graph) {
  for (const Hold& hold : graph.resources[carriers].holds) {
    const Wait* wait = graph.active_wait(hold.thread);
    if (wait == nullptr) continue;
    Resource& pool = graph.resources[wait->resource];
    if (!pool.gaps.contains(Gap::VirtualLocalsHidden) || !pool.may_free || !pool.pool->is_full()) continue;
    pool.behind.push_back(carriers);
    pool.may_free = pool.is_stranded = false;
    pool.gaps.insert(Gap::RestsOnGuess);
  }
}

void add_scheduler(const Scene& scene, const JavaObject& pool, const Scheduler& scheduler, WaitGraph& graph) {
  const std::optional<std::int64_t> parallelism = pool["parallelism"].integer();
  const auto counted = static_cast<std::int64_t>(scene.those(scheduler.mounted, std::not_fn(is_made_up_for)).size());
  // Spare carriers do not help: the pool wakes none while as many as its parallelism count as active.
  const bool is_at_limit = scheduler.mounted.size() >= kMostCarriers;
  if (!parallelism || (counted < *parallelism && !is_at_limit)) return;
  hand_free_locks_on(scene, scheduler.unmounted, graph);
  const std::vector<bool> holds = holders_of_anything(graph);
  Resource carriers = carriers_held_by(scheduler.mounted, Basis::Read);
  carriers.object = pool.id();
  const auto is_spare = [&](const Thread& thread) {
    return !thread.is_carrier && thread.object.is_a("CarrierThread") && thread.object["pool"].id() == pool.id();
  };
  if (counted < *parallelism || std::ranges::any_of(scene.threads, is_spare))
    carriers.gaps.insert(Gap::ExecutorMayGrow);
  const ResourceIndex index = graph.add(std::move(carriers));
  if (scene.any(scheduler.unmounted, [](const Thread& t) { return t.mounting == Mounting::WantsCarrier; })) {
    put_tasks_behind(index, scene, graph);
    put_unseen_holders_behind(index, graph);
  }
  for (const ThreadIndex thread : scheduler.unmounted) {
    const bool wants_carrier = scene.threads[thread].mounting == Mounting::WantsCarrier;
    if (wants_carrier || holds[thread]) graph.add_wait(thread, {.resource = index, .is_passive = !wants_carrier});
  }
}

// The lock's owner is nowhere to be seen, so it is one of the unmounted threads that queue for it, and has been woken.
void guess_next_in_line(const std::vector<bool>& is_pinned, const Scene& scene, WaitGraph& graph) {
  for (Resource& lock : graph.resources) {
    if (!is_lock(lock.kind) || !lock.holders_unknown || !lock.holds.empty()) continue;
    const auto is_unmounted = [&](ThreadIndex t) { return scene.threads[t].is_virtual && !is_pinned[t]; };
    const auto next = std::ranges::find_if(lock.waiters, is_unmounted);
    if (next == lock.waiters.end() || std::ranges::all_of(lock.waiters, is_unmounted)) continue;
    lock.holds.push_back({*next, Basis::Guessed});
    lock.may_free = lock.is_stranded = false;
    std::erase_if(graph.waits[*next], [](const Wait& wait) { return !wait.is_passive; });
    lock.waiters.erase(next);
  }
}

void guess_from_stacks(const Scene& scene, WaitGraph& graph) {
  const std::vector<ThreadIndex> carriers = scene.threads_where([](const Thread& thread) {
    return thread.is_carrier || (!thread.is_virtual && has_call(thread.stack, {{"VirtualThread", "runContinuation"}}));
  });
  if (carriers.empty()) return;
  std::vector<bool> is_pinned(scene.threads.size());
  constexpr std::size_t kTellingQueue = 8;
  const bool has_queue =
      scene.threads_where([](const Thread& t) { return t.mounting == Mounting::WantsCarrier; }).size() >= kTellingQueue;
  std::vector<ThreadIndex> pinned = scene.threads_where([&](const Thread& thread) {
    const auto carries_it = [&](const Thread& carrier) {
      return carrier.dumped != nullptr && thread.id && carrier.dumped->carried_id == thread.id;
    };
    return thread.is_virtual &&
           (has_call(thread.jdk_frames(), {{"", "parkOnCarrierThread"}}) ||
            ((has_queue || thread.disposition != Disposition::Working) && scene.any(carriers, carries_it)));
  });
  for (const ThreadIndex thread : pinned) is_pinned[thread] = true;
  const bool are_listed =
      !scene.any(carriers, [](const Thread& t) { return t.reading.reason == Reason::UnlistedVirtualThread; });
  const bool have_stayed = scene.all(carriers, [](const Thread& t) { return t.history.seen_twice; });
  const std::string_view family = without_trailing_number(scene.threads[carriers.front()].name);
  const bool has_spare = std::ranges::any_of(scene.threads, [&](const Thread& thread) {
    return thread.reading.reason == Reason::KnownLoop && without_trailing_number(thread.name) == family;
  });
  if ((has_spare && !have_stayed) || (are_listed && pinned.size() < carriers.size())) return;
  // With spare carriers, one pinned thread is a slow call like any other.
  if (has_spare && carriers.size() == 1) return;

  Resource resource = carriers_held_by(are_listed ? pinned : carriers, Basis::Guessed);
  resource.has_backlog = true;
  resource.gaps.insert(are_listed ? Gap::CarrierQueueUnknown : Gap::CarriedThreadsUnlisted);
  const ResourceIndex index = graph.add(std::move(resource));
  guess_next_in_line(is_pinned, scene, graph);
  if (scene.all(pinned, [](const Thread& t) { return t.history.lasts(); })) put_tasks_behind(index, scene, graph);
  const std::vector<bool> holds = holders_of_anything(graph);
  for (ThreadIndex thread = 0; thread < scene.threads.size(); ++thread) {
    if (!scene.threads[thread].is_virtual || is_pinned[thread]) continue;
    const bool never_ran = scene.threads[thread].stack.empty();
    const bool is_needed = holds[thread] && graph.active_wait(thread) == nullptr;
    if (never_ran || holds[thread]) graph.add_wait(thread, {.resource = index, .is_passive = !never_ran && !is_needed});
  }
}

}  // namespace

void add_carriers(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  std::map<ObjectId, Scheduler> schedulers;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (!thread.is_virtual || !thread.object || thread.mounting == Mounting::Unknown) continue;
    Scheduler& scheduler = schedulers[thread.scheduler];
    (thread.mounting == Mounting::Mounted ? scheduler.mounted : scheduler.unmounted).push_back(index);
  }
  for (const auto& [pool, scheduler] : schedulers)
    add_scheduler(scene, scene.object(pool), scheduler, investigation.graph);
  if (schedulers.empty()) guess_from_stacks(scene, investigation.graph);
}

}  // namespace dumpsleuth
