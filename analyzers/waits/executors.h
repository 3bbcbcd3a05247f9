#pragma once

#include <vector>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// A ThreadPoolExecutor or a ForkJoinPool, or a library's copy of one, that has live workers and queued tasks.
struct Executor {
  JavaObject object;
  JavaObject queue;  // Of a ForkJoinPool, its array of queues.
  std::vector<ThreadIndex> workers;
  bool has_all_workers = false;  // Each of its workers is among `workers`, and it has as many as it starts with.
  bool may_grow = false;
  bool is_scheduler = false;  // Its queue is never empty.
  bool is_fork_join = false;
  std::optional<ResourceIndex> resource;
};

std::vector<Executor> find_executors(const Scene& scene);

// The tasks in `queue`, which is the executor's own as read through either of the scene's heaps.
std::vector<JavaObject> queued_tasks(const Executor& executor, const JavaObject& queue);

// The threads of a ThreadPoolExecutor; incomplete when one is not in the scene.
Listing<ThreadIndex> workers_of(const Scene& scene, const JavaObject& executor);

// An executor as a resource: its workers hold it, and a queued task needs any one of them. Added on first use.
ResourceIndex resource_of(Executor& executor, WaitGraph& graph);

}  // namespace dumpsleuth
