#pragma once

#include <cstdint>

#include "analyzers/memory/graph.h"

namespace dumpsleuth {

// Node A dominates B when every path from the root to B passes through A. The tree is laid out in preorder, so what a
// node dominates is the `sizes[place]` places that start with its own. The root's place is 0.
struct DominatorTree {
  using Place = std::uint32_t;

  Place end_of(Place place) const { return place + sizes[place]; }

  LargeArray<Place> places;         // By node; 0 also for one that is not reachable.
  LargeArray<std::uint32_t> sizes;  // By place.
};

// Weak edges count. Frees the graph as soon as it can, and does not recurse.
DominatorTree find_dominators(Graph graph);

}  // namespace dumpsleuth
