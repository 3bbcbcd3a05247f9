#pragma once

#include <cstdint>

#include "parsers/large_array.h"

namespace dumpsleuth {

using Node = std::uint32_t;

// A directed graph in four bytes per node and four per edge. Every search starts at node 0.
struct Graph {
  static constexpr Node kRoot = 0;
  static constexpr std::uint32_t kNoEdge = 0;  // So the first entry of `edges` is unused.

  struct Edge {
    Node to : 30;
    std::uint32_t is_weak : 1;
    std::uint32_t is_last : 1;  // Of its node, whose edges lie side by side.
  };

  std::size_t node_count() const { return first_edge.size(); }
  std::uint32_t edge_after(std::uint32_t edge) const { return edges[edge].is_last != 0 ? kNoEdge : edge + 1; }

  LargeArray<std::uint32_t> first_edge;  // By node.
  LargeArray<Edge> edges;
};

}  // namespace dumpsleuth
