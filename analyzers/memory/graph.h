#pragma once

#include <cstdint>

#include "parsers/large_array.h"

namespace dumpsleuth {

using Node = std::uint32_t;

// A directed graph in four bytes per node, and four per edge of the nodes that have several. Node 0 is the root, and no
// edge leads to it.
struct Graph {
  // An edge: below kListed the target of a node's only edge, and from there on a position in `edges`.
  using Cursor = std::uint32_t;
  static constexpr Node kRoot = 0;
  static constexpr Cursor kNoEdge = 0;
  static constexpr Cursor kListed = 1U << 30;

  struct Edge {
    Node to : 30;
    std::uint32_t is_weak : 1;
    std::uint32_t is_last : 1;  // Of its node, whose edges lie side by side.
  };

  std::size_t node_count() const { return first_edge.size(); }
  Edge edge(Cursor at) const { return at < kListed ? Edge{at, 0, 1} : edges[at - kListed]; }
  Cursor edge_after(Cursor at) const { return edge(at).is_last != 0 ? kNoEdge : at + 1; }

  LargeArray<Cursor> first_edge;  // By node.
  LargeArray<Edge> edges;
};

}  // namespace dumpsleuth
