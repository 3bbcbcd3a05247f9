#pragma once

#include <span>
#include <vector>

#include "analyzers/model/wait_graph.h"
#include "analyzers/waits/executors.h"

namespace dumpsleuth {

// An executor as a resource: its workers hold it, and a queued task needs any one of them.
class ExecutorResources {
 public:
  ExecutorResources(const Scene& scene, std::span<const Executor> executors, WaitGraph& graph)
      : scene_(scene), executors_(executors), graph_(graph), added_(executors.size()) {}

  std::span<const Executor> executors() const { return executors_; }
  // Added to the graph on first use.
  ResourceIndex resource_of(std::size_t executor);

 private:
  const Scene& scene_;
  std::span<const Executor> executors_;
  WaitGraph& graph_;
  std::vector<std::optional<ResourceIndex>> added_;
};

// FutureTask and CompletableFuture, each held by the thread that computes it or behind the executor that will.
void add_futures(const Scene& scene, ExecutorResources& executors, WaitGraph& graph);

// Executors and servers whose every worker is taken. Their queued tasks and new requests wait, though no thread does.
void add_backlogs(const Scene& scene, ExecutorResources& executors, WaitGraph& graph);

}  // namespace dumpsleuth
