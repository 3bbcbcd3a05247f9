#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analyzers/waits/wakers/queued_tasks.h"

namespace dumpsleuth {

// What must all finish before a future completes, as far as the heap shows.
struct Producers {
  std::vector<ThreadIndex> threads;
  std::vector<std::size_t> executors;  // A task for it is in the queue of each.
  bool is_done = false;
  bool has_deadline = false;  // orTimeout or completeOnTimeout.

  bool empty() const { return threads.empty() && executors.empty(); }
};

// The FutureTask, CompletableFuture or ForkJoinTask that the thread waits for, if the heap shows it.
JavaObject jdk_future_awaited(const Scene& scene, const Thread& thread);
bool is_done(const JavaObject& jdk_future);

class ProducerFinder {
 public:
  ProducerFinder(const Scene& scene, std::span<const Executor> executors) : scene_(scene), queued_(scene, executors) {}

  Producers producers_of(const JavaObject& future);

 private:
  void index_running();
  void index_fork_join_task(ThreadIndex thread, std::size_t frame);
  void index_stages();
  bool add_direct(const JavaObject& future, Producers& producers);

  const Scene& scene_;
  QueuedTasks queued_;
  bool is_indexed_ = false;
  bool stages_indexed_ = false;
  std::unordered_multimap<ObjectId, ThreadIndex> computed_by_;  // By CompletableFuture or ForkJoinTask.
  std::unordered_multimap<ObjectId, ObjectId> stages_;  // From a CompletableFuture to the stages that complete it.
};

}  // namespace dumpsleuth
