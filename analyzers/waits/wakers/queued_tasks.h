#pragma once

#include <span>
#include <unordered_map>

#include "analyzers/waits/executors.h"

namespace dumpsleuth {

// Finds the executor in whose queue a task is. A queue can be far too long to follow backwards, node by node.
class QueuedTasks {
 public:
  QueuedTasks(const Scene& scene, std::span<const Executor> executors) : scene_(scene), executors_(executors) {}

  // For a queued task, what it wraps, or the CompletableFuture that it will complete.
  std::optional<std::size_t> executor_of(ObjectId task);

 private:
  struct Place {
    std::size_t executor = 0;
    ObjectId outermost = 0;
  };

  const Scene& scene_;
  std::span<const Executor> executors_;
  std::optional<std::unordered_map<ObjectId, Place>> places_;
  std::vector<bool> is_recorded_;
};

// Whether the class is one of CompletableFuture's own tasks.
bool is_stage(std::string_view class_name);

}  // namespace dumpsleuth
