#include <fmt/core.h>

#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/waits/executor_resources.h"
#include "analyzers/waits/producers.h"
#include "analyzers/waits/unowned.h"

namespace dumpsleuth {
namespace {

// A task that waits for its subtasks on a latch waits as it would on their futures.
bool awaits_latch_in_task(const Thread& thread) {
  return thread.activity() == Activity::AwaitingSignal && thread.reading.runs_task && !thread.reading.timed &&
         thread.in_application && has_call(thread.stack.first(thread.reading.caller), {{"CountDownLatch", "await"}});
}

ResourceIndex add_future(const JavaObject& future, const Producers& producers, ExecutorResources& executors,
                         WaitGraph& graph) {
  std::set<ResourceIndex> queues;
  for (const std::size_t executor : producers.executors) queues.insert(executors.resource_of(executor));
  // To wait for a queued task is to wait for a worker.
  if (producers.threads.empty() && queues.size() == 1) return *queues.begin();

  const std::string type = without_generated_parts(simple_name(future.class_name()));
  Resource resource{.kind = ResourceKind::Future,
                    .type = type,
                    .label = fmt::format("{} <{:#x}>", type, future.id()),
                    .object = future.id(),
                    .behind = {queues.begin(), queues.end()},
                    .needs_all = true};
  for (const ThreadIndex thread : std::set(producers.threads.begin(), producers.threads.end())) {
    resource.holds.push_back({.thread = thread});
  }
  return graph.add(std::move(resource));
}

}  // namespace

void add_futures(const Scene& scene, ExecutorResources& executors, WaitGraph& graph) {
  ProducerFinder finder(scene, executors.executors());
  UnownedResources unowned(scene, graph);
  std::unordered_map<ObjectId, Wait> by_future;
  const MissingEvidence missing =
      scene.heap != nullptr
          ? MissingEvidence{"The heap shows no thread or queued task that will complete the future.",
                            std::string(kTakeThreadDumps)}
          : MissingEvidence{"A thread dump does not show who completes a future.", scene.how_to_get(Need::Waits)};

  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (graph.active_wait(index) != nullptr) continue;
    if (awaits_latch_in_task(thread)) {
      unowned.add_waiter(index, 0, {.kind = ResourceKind::Future, .type = "CountDownLatch", .label = "a latch"},
                         {"No dump records who is to count a latch down.", std::string(kTakeThreadDumps)});
    }
    if (thread.activity() != Activity::AwaitingFuture) continue;
    const JavaObject future = finder.awaited_by(thread);
    if (future && !by_future.contains(future.id())) {
      const Producers producers = finder.producers_of(future);
      if (producers.is_done) continue;
      if (!producers.empty()) {
        by_future.emplace(future.id(), Wait{add_future(future, producers, executors, graph), producers.has_deadline});
      }
    }
    if (const auto known = by_future.find(future.id()); known != by_future.end()) {
      graph.add_wait(index, {.resource = known->second.resource, .timed = known->second.timed || thread.reading.timed});
    } else {
      unowned.add_waiter(index, 0, {.kind = ResourceKind::Future, .type = "Future", .label = "a future"}, missing);
    }
  }
}

}  // namespace dumpsleuth
