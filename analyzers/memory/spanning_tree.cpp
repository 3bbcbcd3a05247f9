#include "analyzers/memory/spanning_tree.h"

#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

// A node's entry in `first_edge` becomes its vertex as soon as it is seen, which saves an array.
class DepthFirstSearch {
 public:
  explicit DepthFirstSearch(Graph graph)
      : graph_(std::move(graph)),
        tree_{.parents = PackedParents(graph_.node_count()), .is_junction = Flags(graph_.node_count())},
        is_seen_(graph_.node_count()) {}

  SpanningTree run() && {
    descend(Graph::kRoot, 0);
    while (!stack_.empty()) {
      Pending& top = stack_.back();
      const Vertex from = top.vertex;
      const Graph::Edge edge = graph_.edges[top.edge - Graph::kListed];
      ++top.edge;
      if (edge.is_last != 0) {
        stack_.pop_back();
      } else {
        prefetch_pending(top.edge - Graph::kListed);
      }
      if (is_seen_[edge.to]) {
        add_other(from, edge.to);
      } else {
        descend(edge.to, from);
      }
    }
    graph_.edges = {};
    turn_targets_into_vertices();
    is_seen_.for_each_unset(graph_.node_count(), [&](Node node) { graph_.first_edge[node] = 0; });
    tree_.vertices = std::move(graph_.first_edge);
    return std::move(tree_);
  }

 private:
  static constexpr std::ptrdiff_t kAhead = 16;

  // Among these edges `is_weak` says that at least kAhead more follow.
  struct Pending {
    Vertex vertex;
    Graph::Cursor edge;
  };

  // Enters the node, its first new neighbour, the first of that one, and so on.
  [[gnu::always_inline]] void descend(Node node, Vertex parent) {
    do {
      const Vertex vertex = tree_.parents.add(parent);
      is_seen_.set(node);
      const Graph::Cursor first = std::exchange(graph_.first_edge[node], vertex);
      if (first >= Graph::kListed) {
        node = sort_edges(vertex, first);
      } else if (first != Graph::kNoEdge && is_seen_[first]) {
        return add_other(vertex, first);
      } else {
        node = first;
      }
      parent = vertex;
    } while (node != Graph::kRoot);
  }

  // Notes the edges to nodes that have been seen. Returns the first new node, or the root, and keeps only the rest.
  [[gnu::always_inline]] Node sort_edges(Vertex vertex, Graph::Cursor at) {
    Node first_new = Graph::kRoot;
    Graph::Edge* const pending = &graph_.edges[at - Graph::kListed];
    Graph::Edge* end = pending;
    bool is_last = false;
    for (const Graph::Edge* edge = pending; !is_last; ++edge) {
      const Node to = edge->to;
      is_last = edge->is_last != 0;
      if (is_seen_[to]) {
        add_other(vertex, to);
      } else if (first_new == Graph::kRoot) {
        first_new = to;
      } else {
        *end++ = {to, 0, 0};
        if (end - pending <= kAhead) __builtin_prefetch(&graph_.first_edge[to]);
      }
    }
    if (end == pending) return first_new;
    end[-1].is_last = 1;
    for (Graph::Edge* edge = pending; end - edge > kAhead; ++edge) edge->is_weak = 1;
    stack_.push_back({vertex, at});
    return first_new;
  }

  // An array points all over the heap. What an element leads to was mostly allocated with it, so its edges are near.
  [[gnu::always_inline]] void prefetch_pending(std::size_t at) const {
    const Graph::Edge next = graph_.edges[at];
    if (next.is_weak != 0) {
      const Node later = graph_.edges[at + kAhead].to;
      __builtin_prefetch(&graph_.first_edge[later]);
      is_seen_.prefetch_flag(later);
    }
    prefetch_around(&graph_.first_edge[next.to]);
    if (const Graph::Cursor edges = graph_.first_edge[next.to]; edges >= Graph::kListed) {
      prefetch_around(&graph_.edges[edges - Graph::kListed]);
    }
  }

  [[gnu::always_inline]] static void prefetch_around(const void* item) {
    constexpr std::ptrdiff_t kNear = 48;
    __builtin_prefetch(static_cast<const char*>(item) - kNear);
    __builtin_prefetch(item);
    __builtin_prefetch(static_cast<const char*>(item) + kNear);
  }

  void add_other(Vertex from, Node to) {
    // An array may be filled with one object.
    if (last_other_.from != from || last_other_.to != to) tree_.others.push_back(last_other_ = {from, to});
  }

  // In loops of their own, many look-ups wait for memory at once.
  void turn_targets_into_vertices() {
    auto& others = tree_.others;
    parallel_ranges(others.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t edge = begin; edge < end; ++edge) others[edge].to = graph_.first_edge[others[edge].to];
    });
    for (std::size_t edge = 0; edge < others.size(); ++edge) tree_.is_junction.set(others[edge].to);
  }

  Graph graph_;
  SpanningTree tree_;
  Flags is_seen_;
  LargeList<Pending> stack_;
  SpanningTree::OtherEdge last_other_{};
};

}  // namespace

SpanningTree find_spanning_tree(Graph graph) { return DepthFirstSearch(std::move(graph)).run(); }

}  // namespace dumpsleuth
