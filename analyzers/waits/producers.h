#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analyzers/waits/executors.h"

namespace dumpsleuth {

// What must all finish before a future completes, as far as the heap shows.
struct Producers {
  std::vector<ThreadIndex> threads;
  std::vector<std::size_t> executors;  // A task for it is in the queue of each.
  bool is_done = false;
  bool has_deadline = false;  // orTimeout or completeOnTimeout.

  bool empty() const { return threads.empty() && executors.empty(); }
};

class ProducerFinder {
 public:
  ProducerFinder(const Scene& scene, std::span<const Executor> executors) : scene_(scene), executors_(executors) {}

  // The FutureTask, CompletableFuture or ForkJoinTask that the thread waits for, if the heap shows it.
  JavaObject awaited_by(const Thread& thread) const;
  Producers producers_of(const JavaObject& future);

 private:
  void index_queues();
  void index_running();
  void index_fork_join_task(ThreadIndex thread, std::size_t frame);
  void index_stages();
  bool add_direct(const JavaObject& future, Producers& producers);

  const Scene& scene_;
  std::span<const Executor> executors_;
  bool is_indexed_ = false;
  bool stages_indexed_ = false;
  std::unordered_map<ObjectId, std::size_t> queued_in_;         // By future.
  std::unordered_multimap<ObjectId, ThreadIndex> computed_by_;  // By CompletableFuture or ForkJoinTask.
  std::unordered_multimap<ObjectId, ObjectId> stages_;  // From a CompletableFuture to the stages that complete it.
};

}  // namespace dumpsleuth
