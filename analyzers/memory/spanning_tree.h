#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "analyzers/memory/graph.h"
#include "analyzers/memory/large_list.h"

namespace dumpsleuth {

// A node's number in depth-first order. The root's is 0, which also stands for "none".
using Vertex = std::uint32_t;

// Each vertex's parent in about a byte, to be read in order.
class PackedParents {
 public:
  explicit PackedParents(std::size_t most) : steps_(most) { far_.push_back(0); }

  Vertex count() const { return count_; }

  // Returns the new vertex.
  Vertex add(Vertex parent) {
    const Vertex vertex = count_++;
    if (vertex - parent < kFar) {
      steps_[vertex] = static_cast<Step>(vertex - parent);
    } else if (std::exchange(last_far_, parent) == parent) {
      steps_[vertex] = kSameFar;
    } else {
      steps_[vertex] = kFar;
      far_.push_back(parent);
    }
    return vertex;
  }

  // These call `visit(vertex, parent)`. The root is never among the vertices.
  template <typename Visit>
  void for_each(Vertex begin, Vertex end, Visit visit) const {
    Vertex fars = fars_among(0, begin);
    for (Vertex vertex = begin, far = far_[fars]; vertex < end; ++vertex) {
      const Step step = steps_[vertex];
      if (step == kFar) far = far_[++fars];
      visit(vertex, step < kFar ? vertex - step : far);
    }
  }
  template <typename Visit>
  void for_each_backwards(Visit visit) const {
    Vertex far = last_far_;
    for (Vertex vertex = count_ - 1, fars = far_.size() - 1; vertex > 0; --vertex) {
      const Step step = steps_[vertex];
      visit(vertex, step < kFar ? vertex - step : far);
      if (step == kFar) far = far_[--fars];
    }
  }

  // Calls `visit(ancestor)`, from the parent up to the root.
  template <typename Visit>
  void for_each_above(Vertex vertex, Visit visit) const {
    for (Vertex fars = fars_among(0, vertex + 1); vertex > 0;) {
      const Vertex parent = steps_[vertex] < kFar ? vertex - steps_[vertex] : far_[fars];
      fars -= fars_among(parent + 1, vertex + 1);
      visit(vertex = parent);
    }
  }

  // Frees the memory of vertices that will not be read again. `first` must be at the start of a page.
  void discard(Vertex first, Vertex last) { steps_.discard(first, last); }

 private:
  // No plain byte, which the compiler must take to alias everything. The elements of an array have the same far parent.
  enum Step : std::uint8_t { kFar = 254, kSameFar = 255 };

  Vertex fars_among(Vertex begin, Vertex end) const {
    return std::count(steps_.begin() + begin, steps_.begin() + end, kFar);
  }

  LargeArray<Step> steps_;
  LargeList<Vertex> far_;
  Vertex last_far_ = 0;
  Vertex count_ = 0;
};

// What a depth-first search from the root finds.
struct SpanningTree {
  struct OtherEdge {
    Vertex from;
    Vertex to;
  };

  LargeArray<Vertex> vertices;  // By node; 0 also for one that is not reachable.
  PackedParents parents;
  // The edges that are not in the tree. Those that lead to a lower vertex are ordered by `from`.
  LargeList<OtherEdge> others;
  Flags is_junction;  // Whether one of those leads to the vertex.
};

SpanningTree find_spanning_tree(Graph graph);

}  // namespace dumpsleuth
