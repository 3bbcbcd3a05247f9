#include <set>

#include "analyzers/java/names.h"
#include "analyzers/waits/waits.h"
#include "analyzers/waits/wakers/producers.h"
#include "analyzers/waits/wakers/waker_search.h"

// The JDK's own futures, each held by the thread that computes it or behind the executor that will.
namespace dumpsleuth {
namespace {

ResourceIndex add_future(const JavaObject& future, const Producers& producers, Investigation& investigation) {
  WaitGraph& graph = investigation.graph;
  std::set<ResourceIndex> queues;
  for (const std::size_t executor : producers.executors)
    queues.insert(resource_of(investigation.executors[executor], graph));
  // To wait for a queued task is to wait for a worker.
  if (producers.threads.empty() && queues.size() == 1) return *queues.begin();

  Resource resource{.kind = ResourceKind::Future,
                    .type = without_generated_parts(simple_name(future.class_name())),
                    .object = future.id(),
                    .shown_id = future.id(),
                    .behind = {queues.begin(), queues.end()},
                    .needs_all = true};
  for (const ThreadIndex thread : std::set(producers.threads.begin(), producers.threads.end())) {
    resource.holds.push_back({thread, Basis::Read});
  }
  return graph.add(std::move(resource));
}

// Anybody who has a future can complete or cancel it. That matters only where its producer cannot.
void look_for_other_wakers(std::span<const Awaited> futures, Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::vector<Awaited> held_up;
  std::ranges::copy_if(futures, std::back_inserter(held_up), [&](const Awaited& future) {
    const Resource& resource = *graph.awaited_by(future.waiter);
    return !resource.behind.empty() || std::ranges::any_of(resource.holds, [&](const Hold& hold) {
      return !scene.threads[hold.thread].is_idle() && !scene.threads[hold.thread].gets_on();
    });
  });
  const std::vector<Wakers> found = search_wakers(investigation, held_up, SearchDepth::Near);
  for (std::size_t index = 0; index < found.size(); ++index) {
    Wait& wait = graph.waits[held_up[index].waiter].back();
    Resource& resource = graph.resources[wait.resource];
    const auto is_another = [&](ThreadIndex thread) {
      return scene.threads[thread].gets_on() && std::ranges::count(resource.holds, thread, &Hold::thread) == 0;
    };
    wait.timed = wait.timed || found[index].has_timer;
    if (found[index].may_have_timer || std::ranges::any_of(found[index].producers, is_another)) {
      resource.gaps.insert(Gap::OtherWakers);
    }
    if (found[index].is_unrecorded) resource.assumes_no_other_waker = true;
  }
}

}  // namespace

void add_futures(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  if (scene.heap == nullptr) return;
  ProducerFinder finder(scene, investigation.executors);
  std::unordered_map<ObjectId, Wait> by_future;
  std::vector<Awaited> futures;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (thread.activity() != Activity::AwaitingFuture || graph.active_wait(index) != nullptr) continue;
    const JavaObject future = jdk_future_awaited(scene, thread);
    if (!future) continue;
    if (!by_future.contains(future.id())) {
      const Producers producers = finder.producers_of(future);
      if (producers.is_done || producers.empty()) continue;
      by_future.emplace(future.id(), Wait{add_future(future, producers, investigation), producers.has_deadline});
    }
    const Wait& known = by_future.at(future.id());
    graph.add_wait(index, {.resource = known.resource, .timed = known.timed || thread.reading.timed});
    futures.push_back({index, {future.id()}});
  }
  look_for_other_wakers(futures, investigation);
}

}  // namespace dumpsleuth
