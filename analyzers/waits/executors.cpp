#include "analyzers/waits/executors.h"

#include <algorithm>
#include <map>

#include "analyzers/java/collections.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

void find_thread_pools(const Scene& scene, std::vector<Executor>& executors) {
  for (const ObjectId id : objects_with(*scene.sieve, {"workQueue", "workers", "corePoolSize"}).items) {
    const auto is_empty = [&](std::string_view field) {
      return elements_of(JavaObject(*scene.sieve, id)[field], 1).items.empty();
    };
    if (is_empty("workQueue") || is_empty("workers")) continue;
    const JavaObject object = scene.object(id);
    const JavaObject queue = object["workQueue"];
    elements_of(queue, 1);  // So that a summary shows it too.
    Listing<ThreadIndex> workers = workers_of(scene, object);
    if (workers.items.empty()) continue;
    const std::int64_t size = std::ssize(workers.items);
    const bool is_scheduler = object.is_a("ScheduledThreadPoolExecutor");
    // Beyond its core size an executor grows only when its queue refuses a task.
    const bool queue_can_refuse = queue["capacity"].integer().value_or(0) != INT32_MAX || queue["parent"];
    executors.push_back({.object = object,
                         .queue = queue,
                         .workers = std::move(workers.items),
                         .has_all_workers = workers.complete && !(size < object["corePoolSize"].integer()),
                         .may_grow = size < object["maximumPoolSize"].integer() && queue_can_refuse && !is_scheduler,
                         .is_scheduler = is_scheduler});
  }
}

void find_fork_join_pools(const Scene& scene, std::vector<Executor>& executors) {
  std::map<ObjectId, std::vector<ThreadIndex>> workers;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const JavaObject& thread = scene.threads[index].object;
    if (scene.threads[index].is_virtual) continue;
    // The scheduler of virtual threads is a resource of its own kind.
    if (thread.is_a("ForkJoinWorkerThread") && !thread.is_a("CarrierThread") && thread["pool"]) {
      workers[thread["pool"].id()].push_back(index);
    }
  }
  for (auto& [id, threads] : workers) {
    const JavaObject object = scene.object(id);
    // It adds a worker for each that tells it of a wait, and how far it may go is not in its fields in every release.
    Executor executor{.object = object,
                      .queue = object.first_of({"queues", "workQueues"}),
                      .workers = std::move(threads),
                      .has_all_workers = scene.heap_is_whole(),
                      .may_grow = true,
                      .is_fork_join = true};
    if (queued_tasks(executor, {*scene.sieve, executor.queue.id()}).empty()) continue;
    queued_tasks(executor, executor.queue);  // So that a summary shows them too.
    executors.push_back(std::move(executor));
  }
}

}  // namespace

std::vector<Executor> find_executors(const Scene& scene) {
  std::vector<Executor> executors;
  if (scene.heap == nullptr) return executors;
  find_thread_pools(scene, executors);
  find_fork_join_pools(scene, executors);
  return executors;
}

std::vector<JavaObject> queued_tasks(const Executor& executor, const JavaObject& queue) {
  std::vector<JavaObject> elements = elements_of(queue).items;
  if (!executor.is_fork_join) return elements;
  std::vector<JavaObject> tasks;
  for (const JavaObject& part : elements) {
    const std::vector<JavaObject> own = elements_of(part["array"]).items;
    tasks.insert(tasks.end(), own.begin(), own.end());
  }
  return tasks;
}

Listing<ThreadIndex> workers_of(const Scene& scene, const JavaObject& executor) {
  const Listing<JavaObject> workers = elements_of(executor["workers"]);
  Listing<ThreadIndex> threads;
  for (const JavaObject& worker : workers.items) {
    if (const auto thread = scene.thread_of(worker["thread"])) threads.items.push_back(*thread);
  }
  std::ranges::sort(threads.items);
  threads.complete = workers.complete && threads.items.size() == workers.items.size();
  return threads;
}

ResourceIndex resource_of(Executor& executor, WaitGraph& graph) {
  if (executor.resource) return *executor.resource;
  Resource resource{.kind = ResourceKind::Executor,
                    .type = without_generated_parts(simple_name(executor.object.class_name())),
                    .object = executor.object.id(),
                    .may_free = !executor.has_all_workers,
                    .capacity = executor.workers.size(),
                    .in_use = executor.workers.size()};
  resource.add_holds(executor.workers, Basis::Read);
  if (executor.may_grow) resource.gaps.insert(Gap::ExecutorMayGrow);
  executor.resource = graph.add(std::move(resource));
  return *executor.resource;
}

}  // namespace dumpsleuth
