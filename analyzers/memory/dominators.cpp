#include "analyzers/memory/dominators.h"

#include <algorithm>

#include "analyzers/memory/large_list.h"
#include "parsers/parallel.h"

// Lengauer and Tarjan's algorithm with path compression. Semi-NCA is shorter, but quadratic for a long queue whose
// items are also in a map. Most objects have one referrer, which is their dominator, so the algorithm runs only on the
// junctions: those that have several.
namespace dumpsleuth {
namespace {

// A node's number in depth-first order. The root's is 0, which also stands for "none".
using Vertex = std::uint32_t;
// A junction's number in the same order, from 1. The root counts as junction 0.
using Junction = std::uint32_t;

struct OtherEdge {
  std::uint32_t from;
  std::uint32_t to;
};

struct SpanningTree {
  LargeArray<Vertex> vertices;  // By node.
  LargeArray<Vertex> parents;
  Flags is_junction;
  // The edges that are not in the tree. Those that lead to a lower vertex are ordered by `from`.
  LargeList<OtherEdge> others;
  Vertex vertex_count = 0;
};

// Each vertex's parent in about a byte, for as long as the graph's edges take memory too.
class PackedParents {
 public:
  explicit PackedParents(std::size_t most) : steps_(most) {}

  // Vertices come in order.
  void set(Vertex vertex, Vertex parent) {
    if (vertex - parent < kFar) {
      steps_[vertex] = vertex - parent;
    } else if (std::exchange(last_far_, parent) == parent) {
      steps_[vertex] = kSameFar;
    } else {
      steps_[vertex] = kFar;
      far_.push_back(parent);
    }
  }

  LargeArray<Vertex> unpack(Vertex count) && {
    LargeArray<Vertex> parents(count);
    Vertex far = 0;
    for (Vertex vertex = 0, taken = 0; vertex < count; ++vertex) {
      if (steps_[vertex] == kFar) far = far_.take(taken++);
      parents[vertex] = steps_[vertex] < kFar ? vertex - steps_[vertex] : far;
    }
    return parents;
  }

 private:
  static constexpr std::uint8_t kFar = 254;
  static constexpr std::uint8_t kSameFar = 255;  // As for the elements of an array.

  LargeArray<std::uint8_t> steps_;
  LargeList<Vertex> far_;
  Vertex last_far_ = 0;
};

// A node's entry in `first_edge` becomes its vertex as soon as it is seen, which saves an array.
class DepthFirstSearch {
 public:
  explicit DepthFirstSearch(Graph graph)
      : graph_(std::move(graph)),
        tree_{.is_junction = Flags(graph_.node_count())},
        parents_(graph_.node_count()),
        is_seen_(graph_.node_count()) {}

  SpanningTree run() && {
    enter(Graph::kRoot, 0);
    while (!stack_.empty()) {
      Pending& top = stack_.back();
      const Vertex from = top.vertex;
      const Graph::Edge edge = graph_.edge(top.edge);
      graph_.prefetch_after(top.edge++);
      if (edge.is_last != 0) stack_.pop_back();
      if (!is_seen_[edge.to]) {
        enter(edge.to, from);
      } else if (graph_.first_edge[edge.to] > from) {
        add_other(from, edge.to);
      }
    }
    graph_.edges = {};
    parallel_for(2, [&](std::size_t job, std::size_t) {
      if (job == 0) turn_targets_into_vertices();
      if (job == 1) tree_.parents = std::move(parents_).unpack(tree_.vertex_count);
    });
    is_seen_.for_each_unset(graph_.node_count(), [&](Node node) { graph_.first_edge[node] = 0; });
    tree_.vertices = std::move(graph_.first_edge);
    return std::move(tree_);
  }

 private:
  struct Pending {
    Vertex vertex;
    Graph::Cursor edge;
  };

  void enter(Node node, Vertex parent) {
    const Vertex vertex = tree_.vertex_count++;
    parents_.set(vertex, parent);
    is_seen_.set(node);
    Graph::Cursor first_new = Graph::kNoEdge;
    for (auto at = std::exchange(graph_.first_edge[node], vertex); at != Graph::kNoEdge; at = graph_.edge_after(at)) {
      const Node to = graph_.edge(at).to;
      __builtin_prefetch(&graph_.first_edge[to]);
      if (!is_seen_[to]) {
        if (first_new == Graph::kNoEdge) first_new = at;
      } else if (to != node) {
        add_other(vertex, to);
      }
    }
    if (first_new != Graph::kNoEdge) stack_.push_back({vertex, first_new});
  }

  void add_other(Vertex from, Node to) {
    // An array may be filled with one object.
    if (!tree_.others.empty() && tree_.others.back().from == from && tree_.others.back().to == to) return;
    tree_.others.push_back({from, to});
  }

  // In loops of their own, many look-ups wait for memory at once.
  void turn_targets_into_vertices() {
    LargeList<OtherEdge>& others = tree_.others;
    for (std::size_t edge = 0; edge < others.size(); ++edge) others[edge].to = graph_.first_edge[others[edge].to];
    for (std::size_t edge = 0; edge < others.size(); ++edge) tree_.is_junction.set(others[edge].to);
  }

  Graph graph_;
  SpanningTree tree_;
  PackedParents parents_;
  Flags is_seen_;
  LargeList<Pending> stack_;
};

// Memory is what limits this, so some arrays change their meaning as junctions are processed, last to first.
class DominatorSearch {
 public:
  explicit DominatorSearch(SpanningTree& tree)
      : tree_(tree),
        others_(std::move(tree.others)),
        semi_(tree.is_junction.count() + 1),
        ancestors_(semi_.size()),
        labels_(semi_.size()) {}

  // Turns the tree's parents into immediate dominators.
  void run() && {
    Junction next = 1;
    tree_.is_junction.for_each([&](Vertex vertex) { semi_[next++] = tree_.parents[vertex]; });
    contract();
    links_ = LargeArray<Junction>(semi_.size());
    for (Junction junction = semi_.size() - 1; junction > 0; --junction) find_semidominator(junction);
    empty_bucket(0);
    next = 1;
    tree_.is_junction.for_each([&](Vertex vertex) {
      tree_.parents[vertex] = semi_[next] = semi_[links_[next]];
      ++next;
    });
  }

 private:
  struct Ancestor {
    Vertex vertex;
    Junction junction;  // The nearest, which may be the vertex itself.
  };

  // Walks the tree again, to find each junction's parent among junctions and to restate the other edges in their terms.
  void contract() {
    LargeList<Ancestor> path;
    path.push_back({0, 0});
    Junction junctions = 0;
    std::uint32_t edge = 0;
    for (Vertex vertex = 1; vertex < tree_.vertex_count; ++vertex) {
      while (path.back().vertex != tree_.parents[vertex]) path.pop_back();
      Junction nearest = path.back().junction;
      if (tree_.is_junction[vertex]) {
        ancestors_[++junctions] = nearest;
        nearest = junctions;
      }
      path.push_back({vertex, nearest});
      for (; edge < others_.size() && others_[edge].from <= vertex; ++edge) restate(edge, path);
    }
  }

  // An edge from a higher vertex offers the point where the two branches of the tree meet, and whatever the junctions
  // between that point and its source are offered.
  void restate(std::uint32_t edge, LargeList<Ancestor>& path) {
    prefetch_after(edge);
    const auto [from, to] = others_[edge];
    const Junction target = tree_.is_junction.set_up_to(to);
    semi_[target] = std::min(semi_[target], from < to ? from : last_up_to(path, to));
    if (from < to || path.back().junction <= target) return;
    others_[edge] = {path.back().junction, std::exchange(labels_[target], edge + 1)};
  }

  [[gnu::always_inline]] void prefetch_after(std::uint32_t edge) const {
    constexpr std::size_t kAhead = 8;
    if (edge + 2 * kAhead >= others_.size()) return;
    tree_.is_junction.prefetch(others_[edge + 2 * kAhead].to);
    const Junction target = tree_.is_junction.set_up_to(others_[edge + kAhead].to);
    __builtin_prefetch(&semi_[target]);
    __builtin_prefetch(&labels_[target]);
  }

  // Gallops, since the answer is mostly near the end of a path that may have millions of steps.
  static Vertex last_up_to(const LargeList<Ancestor>& path, Vertex vertex) {
    std::size_t high = path.size() - 1;
    std::size_t low = high;
    for (std::size_t stride = 1; path[low].vertex > vertex; stride *= 2) {
      high = low;
      low -= std::min(low, stride);
    }
    while (high - low > 1) {
      const std::size_t middle = (low + high) / 2;
      (path[middle].vertex <= vertex ? low : high) = middle;
    }
    return path[low].vertex;
  }

  [[gnu::always_inline]] void prefetch_before(Junction junction) const {
    constexpr Junction kAhead = 8;
    if (junction <= 2 * kAhead) return;
    if (const std::uint32_t edge = labels_[junction - 2 * kAhead]) __builtin_prefetch(&others_[edge - 1]);
    if (const std::uint32_t edge = labels_[junction - kAhead]) {
      const auto [from, next] = others_[edge - 1];
      __builtin_prefetch(&ancestors_[from]);
      __builtin_prefetch(&labels_[from]);
      if (next != 0) __builtin_prefetch(&others_[next - 1]);
    }
  }

  void find_semidominator(Junction junction) {
    prefetch_before(junction);
    empty_bucket(junction);
    Vertex semi = semi_[junction];
    for (std::uint32_t edge = labels_[junction]; edge != 0; edge = others_[edge - 1].to) {
      semi = std::min(semi, semi_[lowest_above(others_[edge - 1].from, junction)]);
    }
    semi_[junction] = semi;
    labels_[junction] = junction;
    const Junction bucket = tree_.is_junction.set_up_to(semi);
    links_[junction] = ancestors_[junction] <= bucket ? junction : std::exchange(links_[bucket], junction);
  }

  // Settles the junctions whose semidominator is `owner`, or lies between it and the next junction.
  void empty_bucket(Junction owner) {
    for (Junction junction = links_[owner]; junction != 0;) {
      const Junction lowest = lowest_above(junction, owner);
      junction = std::exchange(links_[junction], semi_[lowest] < semi_[junction] ? lowest : junction);
    }
  }

  // Of `junction` and its ancestors after `current`, the one with the lowest semidominator.
  Junction lowest_above(Junction junction, Junction current) {
    for (Junction at = junction; ancestors_[at] > current; at = ancestors_[at]) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      const Junction at = path_.back();
      const Junction ancestor = ancestors_[at];
      if (semi_[labels_[ancestor]] < semi_[labels_[at]]) labels_[at] = labels_[ancestor];
      ancestors_[at] = ancestors_[ancestor];
    }
    return labels_[junction];
  }

  SpanningTree& tree_;
  LargeList<OtherEdge> others_;  // Restated, `from` is a junction and `to` the next edge into the same one, from 1.
  LargeArray<Vertex> semi_;      // The semidominator, and in the end the dominator.
  LargeArray<Junction> ancestors_;
  LargeArray<Junction> labels_;  // The first edge into a junction, until it is processed.
  // The first junction in a junction's bucket, then the next in the bucket that it is in, then one whose semidominator
  // or dominator is its own dominator.
  LargeArray<Junction> links_;
  LargeList<Junction> path_;
};

// Turns each vertex's dominator into its place, and gives the end of what each dominates. A dominator's number is lower
// than those it dominates, so plain loops do for a traversal.
LargeArray<DominatorTree::Place> lay_out(LargeArray<Vertex>& dominators, Vertex count) {
  LargeArray<std::uint32_t> below(count);  // The number of vertices below each, then the next free place below it.
  for (Vertex vertex = count - 1; vertex > 0; --vertex) below[dominators[vertex]] += below[vertex] + 1;

  below[0] = 1;
  for (Vertex vertex = 1; vertex < count; ++vertex) {
    const std::uint32_t size = below[vertex] + 1;
    std::uint32_t& next_free = below[dominators[vertex]];
    const DominatorTree::Place place = std::exchange(next_free, next_free + size);
    below[vertex] = place + 1;
    dominators[vertex] = place;
  }
  return below;
}

// Gives back its arguments' memory as it goes, so that four full arrays are never needed at once.
LargeArray<std::uint32_t> sizes_by_place(LargeArray<DominatorTree::Place> places,
                                         LargeArray<DominatorTree::Place> ends) {
  constexpr std::size_t kPiece = 1 << 19;
  LargeArray<std::uint32_t> sizes(places.size());
  parallel_for(places.size() / kPiece + 1, [&](std::size_t piece, std::size_t) {
    const std::size_t end = std::min(places.size(), (piece + 1) * kPiece);
    for (std::size_t vertex = piece * kPiece; vertex < end; ++vertex)
      sizes[places[vertex]] = ends[vertex] - places[vertex];
    places.discard(piece * kPiece, end);
    ends.discard(piece * kPiece, end);
  });
  return sizes;
}

}  // namespace

DominatorTree find_dominators(Graph graph) {
  SpanningTree tree = DepthFirstSearch(std::move(graph)).run();
  DominatorSearch(tree).run();
  LargeArray<DominatorTree::Place> ends = lay_out(tree.parents, tree.vertex_count);
  parallel_ranges(tree.vertices.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) tree.vertices[node] = tree.parents[tree.vertices[node]];
  });
  return {.places = std::move(tree.vertices), .sizes = sizes_by_place(std::move(tree.parents), std::move(ends))};
}

}  // namespace dumpsleuth
