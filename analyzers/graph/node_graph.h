#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyzers/graph/adjacency.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// A thread's index, or after those a resource's.
using Node = std::uint32_t;

// The wait graph as plain nodes, with an edge from each to what it waits for or is held by.
class NodeGraph {
 public:
  explicit NodeGraph(const WaitGraph& graph);

  std::size_t size() const { return successors_.size(); }
  bool is_thread(Node node) const { return node < threads_; }
  Node node_of_resource(ResourceIndex resource) const { return threads_ + resource; }
  ResourceIndex resource_of(Node node) const { return node - threads_; }
  std::span<const Node> successors(Node node) const { return successors_[node]; }

  // The chosen nodes in groups that edges among them connect, each in ascending order.
  std::vector<std::vector<Node>> components(const std::vector<bool>& chosen) const;
  // The chosen nodes that lie on a cycle of chosen nodes, or between two.
  std::vector<bool> on_cycles(const std::vector<bool>& chosen) const;
  // A short cycle near `start`, which must be one of `cyclic`. It begins at a thread and does not repeat it.
  std::vector<Node> short_cycle(Node start, const std::vector<bool>& cyclic) const;

 private:
  std::uint32_t threads_;
  Adjacency successors_;
  Adjacency predecessors_;
};

}  // namespace dumpsleuth
