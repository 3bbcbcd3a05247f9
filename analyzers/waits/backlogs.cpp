#include <algorithm>

#include "analyzers/catalogue/library.h"
#include "analyzers/waits/waits.h"

// Executors and servers whose every worker is taken. Their queued tasks and new requests wait, though no thread does.
namespace dumpsleuth {
namespace {

// Fewer may well be in one slow call by chance.
constexpr std::size_t kTellingWorkers = 8;

// Workers that wait for something in the graph are explained there.
bool are_all_taken(const Investigation& investigation, std::span<const ThreadIndex> workers) {
  return std::ranges::none_of(workers, [&](ThreadIndex worker) {
    return investigation.scene.threads[worker].is_idle() || investigation.graph.active_wait(worker) != nullptr;
  });
}

}  // namespace

void add_backlogs(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::vector<bool> is_covered(scene.threads.size());
  for (Executor& executor : investigation.executors) {
    const bool has_backlog = executor.queue["count"].integer() > 0 && !executor.is_scheduler;
    // A task that reads a socket looks like a listener, but not with a crowd queued behind it.
    const auto reads = [](const Thread& t) { return t.reading.reason == Reason::ReadsMessages; };
    const bool all_read =
        executor.queue["count"].integer() >= std::int64_t{kCrowd} && scene.all(executor.workers, reads);
    // A task that is a consumer's loop keeps its worker for good.
    const auto consumes = [](const Thread& t) {
      return t.reading.reason == Reason::OwnLoop && t.in_application && !t.reading.timed;
    };
    const bool all_consume = executor.has_all_workers && scene.all(executor.workers, consumes);
    if (!has_backlog || !(all_read || all_consume || are_all_taken(investigation, executor.workers))) continue;
    graph.resources[resource_of(executor, graph)].has_backlog = true;
    for (const ThreadIndex worker : executor.workers) is_covered[worker] = true;
  }

  if (!scene.shows_every_thread()) return;
  for (const Family& family : scene.families) {
    if (!family.takes_tasks || family.members.size() < kTellingWorkers || is_covered[family.members.front()] ||
        !are_all_taken(investigation, family.members)) {
      continue;
    }
    Resource resource{.kind = ResourceKind::Executor,
                      .type = family.server != nullptr ? std::string(family.server->name) : "",
                      .has_backlog = true,
                      .gaps = {Gap::BacklogUnknown}};
    resource.add_holds(family.members, Basis::Read);
    graph.add(std::move(resource));
  }
}

}  // namespace dumpsleuth
