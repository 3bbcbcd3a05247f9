#include <algorithm>

#include "analyzers/scene/servers.h"
#include "analyzers/waits/executor_resources.h"

namespace dumpsleuth {
namespace {

// Fewer may well be in one slow call by chance.
constexpr std::size_t kTellingWorkers = 8;

// Workers that wait for something in the graph are explained there.
bool are_all_taken(const Scene& scene, const WaitGraph& graph, std::span<const ThreadIndex> workers) {
  return std::none_of(workers.begin(), workers.end(), [&](ThreadIndex worker) {
    return scene.threads[worker].activity() == Activity::Idle || graph.active_wait(worker) != nullptr;
  });
}

}  // namespace

void add_backlogs(const Scene& scene, ExecutorResources& executors, WaitGraph& graph) {
  std::vector<bool> is_covered(scene.threads.size());
  for (std::size_t index = 0; index < executors.executors().size(); ++index) {
    const Executor& executor = executors.executors()[index];
    // A scheduler's queue is never empty.
    const bool has_backlog =
        executor.queue["count"].integer() > 0 && !executor.object.is_a("ScheduledThreadPoolExecutor");
    if (!has_backlog || !are_all_taken(scene, graph, executor.workers)) continue;
    graph.resources[executors.resource_of(index)].has_backlog = true;
    for (const ThreadIndex worker : executor.workers) is_covered[worker] = true;
  }

  if (!scene.shows_every_thread()) return;
  for (const auto& [server, workers] : find_servers(scene)) {
    if (workers.size() < kTellingWorkers || is_covered[workers.front()] || !are_all_taken(scene, graph, workers))
      continue;
    Resource resource{.kind = ResourceKind::Executor,
                      .type = std::string(server) + " workers",
                      .label = "a worker of " + scene.names_of(workers),
                      .has_backlog = true,
                      .doubts = {{"The evidence does not show whether requests are waiting for a worker.",
                                  std::string(kTakeThreadDumps)}}};
    for (const ThreadIndex worker : workers) resource.holds.push_back({.thread = worker});
    graph.add(std::move(resource));
  }
}

}  // namespace dumpsleuth
