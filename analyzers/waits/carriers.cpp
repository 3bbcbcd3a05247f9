#include <algorithm>
#include <map>

#include "analyzers/java/frames.h"
#include "analyzers/waits/locks.h"
#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

struct Scheduler {
  std::vector<ThreadIndex> mounted;
  std::vector<ThreadIndex> unmounted;
};

Resource carriers_held_by(std::span<const ThreadIndex> mounted) {
  Resource carriers{.kind = ResourceKind::Carriers,
                    .type = "virtual thread scheduler",
                    .label = "a carrier thread",
                    .capacity = mounted.size(),
                    .in_use = mounted.size()};
  for (const ThreadIndex thread : mounted) carriers.holds.push_back({.thread = thread});
  return carriers;
}

std::vector<bool> holders_in(const WaitGraph& graph) {
  std::vector<bool> holds(graph.waits.size());
  for (const Resource& resource : graph.resources) {
    for (const Hold& hold : resource.holds) holds[hold.thread] = true;
  }
  return holds;
}

void add_scheduler(const Scene& scene, const JavaObject& pool, const Scheduler& scheduler, WaitGraph& graph) {
  const std::optional<std::int64_t> parallelism = pool["parallelism"].integer();
  const auto is_spare = [&](const Thread& thread) {
    return !thread.is_carrier && thread.object.is_a("CarrierThread") && thread.object["pool"].id() == pool.id();
  };
  if (!parallelism || std::ssize(scheduler.mounted) < *parallelism ||
      std::any_of(scene.threads.begin(), scene.threads.end(), is_spare)) {
    return;
  }
  const std::vector<bool> holds = holders_in(graph);
  Resource carriers = carriers_held_by(scheduler.mounted);
  carriers.object = pool.id();
  // Object.wait and file I/O add a carrier for as long as they last.
  carriers.may_free = std::any_of(scheduler.mounted.begin(), scheduler.mounted.end(), [&](ThreadIndex thread) {
    return has_call(scene.threads[thread].stack, {{"java.lang.Object", "wait"}});
  });
  const ResourceIndex index = graph.add(std::move(carriers));
  for (const ThreadIndex thread : scheduler.unmounted) {
    const bool wants_carrier = scene.threads[thread].mounting == Mounting::WantsCarrier;
    if (wants_carrier || holds[thread]) graph.add_wait(thread, {.resource = index, .is_passive = !wants_carrier});
  }
}

// Without a heap: every carrier is taken by a thread that is pinned in a wait, or that has not moved.
void guess_from_stacks(const Scene& scene, WaitGraph& graph) {
  std::vector<ThreadIndex> pinned;
  std::vector<ThreadIndex> carriers;
  std::vector<ThreadIndex> unmounted;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    const bool is_pinned = has_call(thread.stack.first(thread.reading.caller), {{"", "parkOnCarrierThread"}});
    if (thread.is_carrier || (!thread.is_virtual && has_call(thread.stack, {{"VirtualThread", "runContinuation"}}))) {
      carriers.push_back(index);
    } else if (thread.is_virtual) {
      (is_pinned ? pinned : unmounted).push_back(index);
    }
  }
  if (carriers.empty()) return;
  const std::string family = without_numbers(scene.threads[carriers.front()].name);
  const bool has_spare = std::any_of(scene.threads.begin(), scene.threads.end(), [&](const Thread& thread) {
    return thread.activity() == Activity::Idle && without_numbers(thread.name) == family &&
           has_call(thread.stack, {{"ForkJoinPool", "awaitWork"}});
  });
  if (has_spare) return;

  const auto is_still = [&](ThreadIndex t) {
    return scene.threads[t].still_seconds && scene.threads[t].dumped->cpu_ms;
  };
  const bool all_pinned = pinned.size() >= carriers.size();
  const bool shows_mounted = !pinned.empty() || !unmounted.empty();
  if (!all_pinned && (shows_mounted || !std::all_of(carriers.begin(), carriers.end(), is_still))) return;
  Resource resource = carriers_held_by(all_pinned ? pinned : carriers);
  resource.is_guessed = true;
  resource.doubts.push_back({"A thread dump does not show which virtual threads wait for a carrier.",
                             all_pinned ? scene.how_to_get(Need::Waits) : std::string(kListVirtualThreads)});
  const ResourceIndex index = graph.add(std::move(resource));
  for (const ThreadIndex thread : all_pinned ? unmounted : carriers) {
    const bool never_ran = scene.threads[thread].stack.empty();
    graph.add_wait(thread, {.resource = index, .is_passive = all_pinned && !never_ran});
  }
}

}  // namespace

void add_carriers(const Scene& scene, WaitGraph& graph) {
  std::map<ObjectId, Scheduler> schedulers;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (!thread.is_virtual || thread.mounting == Mounting::Unknown) continue;
    Scheduler& scheduler = schedulers[thread.object["scheduler"].id()];
    (thread.mounting == Mounting::Mounted ? scheduler.mounted : scheduler.unmounted).push_back(index);
  }
  for (const auto& [pool, scheduler] : schedulers) add_scheduler(scene, scene.object(pool), scheduler, graph);
  if (schedulers.empty()) guess_from_stacks(scene, graph);
}

}  // namespace dumpsleuth
