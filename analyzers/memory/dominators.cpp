#include "analyzers/memory/dominators.h"

#include <algorithm>
#include <vector>

// Lengauer and Tarjan's algorithm with path compression. Semi-NCA is shorter, but quadratic for a long queue whose
// items are also in a map.
namespace dumpsleuth {
namespace {

// A node's number in depth-first order. The root's is 0, which also stands for "none".
using Vertex = std::uint32_t;

struct SpanningTree {
  struct OtherEdge {
    Vertex from;
    std::uint32_t to;
  };
  LargeArray<Vertex> vertices;  // By node.
  LargeArray<Vertex> parents;
  LargeArray<OtherEdge> others;  // The edges that are not in the tree, from index 1.
  std::size_t vertex_count = 1;
  std::size_t others_end = 1;
};

SpanningTree search_depth_first(const Graph& graph) {
  SpanningTree tree{LargeArray<Vertex>(graph.node_count()), LargeArray<Vertex>(graph.node_count()),
                    LargeArray<SpanningTree::OtherEdge>(graph.edges.size() + 1)};
  struct Pending {
    Vertex vertex;
    std::uint32_t edge;
  };
  LargeArray<Pending> stack(graph.node_count());
  std::size_t depth = 0;
  if (graph.first_edge[Graph::kRoot] != Graph::kNoEdge) stack[depth++] = {0, graph.first_edge[Graph::kRoot]};
  while (depth > 0) {
    const auto [from, edge] = stack[depth - 1];
    stack[depth - 1].edge = graph.edge_after(edge);
    if (stack[depth - 1].edge == Graph::kNoEdge) --depth;

    const Node to = graph.edges[edge].to;
    if (to == Graph::kRoot) continue;
    Vertex& vertex = tree.vertices[to];
    if (vertex != 0) {
      tree.others[tree.others_end++] = {from, vertex};
      continue;
    }
    vertex = tree.vertex_count++;
    tree.parents[vertex] = from;
    if (graph.first_edge[to] != Graph::kNoEdge) stack[depth++] = {vertex, graph.first_edge[to]};
  }
  return tree;
}

// Memory is what limits this, so two arrays change their meaning as vertices are processed, last to first.
class DominatorSearch {
 public:
  explicit DominatorSearch(SpanningTree& tree)
      : ancestors_(std::move(tree.parents)),
        others_(std::move(tree.others)),
        semi_(tree.vertex_count),
        labels_(tree.vertex_count),
        links_(tree.vertex_count) {
    for (std::uint32_t edge = 1; edge < tree.others_end; ++edge) {
      others_[edge].to = std::exchange(semi_[others_[edge].to], edge);
    }
  }

  // Each vertex's immediate dominator.
  LargeArray<Vertex> run() && {
    for (Vertex vertex = semi_.size() - 1; vertex > 0; --vertex) {
      empty_bucket(vertex);
      Vertex semi = ancestors_[vertex];
      for (std::uint32_t edge = semi_[vertex]; edge != 0; edge = others_[edge].to) {
        const Vertex from = others_[edge].from;
        semi = std::min(semi, from <= vertex ? from : semi_[lowest_above(from, vertex)]);
      }
      semi_[vertex] = semi;
      labels_[vertex] = vertex;
      links_[vertex] = semi == ancestors_[vertex] ? semi : std::exchange(links_[semi], vertex);
    }
    empty_bucket(0);
    for (Vertex vertex = 1; vertex < semi_.size(); ++vertex) {
      if (links_[vertex] != semi_[vertex]) links_[vertex] = links_[links_[vertex]];
    }
    return std::move(links_);
  }

 private:
  // Settles the vertices whose semidominator is `owner`.
  void empty_bucket(Vertex owner) {
    for (Vertex vertex = links_[owner]; vertex != 0;) {
      const Vertex lowest = lowest_above(vertex, owner);
      vertex = std::exchange(links_[vertex], semi_[lowest] < semi_[vertex] ? lowest : owner);
    }
  }

  // Of `vertex` and its ancestors after `current`, the one with the lowest semidominator.
  Vertex lowest_above(Vertex vertex, Vertex current) {
    for (Vertex at = vertex; ancestors_[at] > current; at = ancestors_[at]) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      const Vertex at = path_.back();
      const Vertex ancestor = ancestors_[at];
      if (semi_[labels_[ancestor]] < semi_[labels_[at]]) labels_[at] = labels_[ancestor];
      ancestors_[at] = ancestors_[ancestor];
    }
    return labels_[vertex];
  }

  LargeArray<Vertex> ancestors_;
  LargeArray<SpanningTree::OtherEdge> others_;  // Here `to` is the next edge into the same vertex.
  LargeArray<Vertex> semi_;                     // The first edge into a vertex, then its semidominator.
  LargeArray<Vertex> labels_;
  // The first vertex in a vertex's bucket, then the next in the bucket that it is in, then its dominator or a vertex
  // that has the same one.
  LargeArray<Vertex> links_;
  std::vector<Vertex> path_;
};

// A dominator's number is lower than those it dominates, so plain loops do for a traversal.
DominatorTree lay_out(LargeArray<Vertex> vertices, LargeArray<Vertex> dominators) {
  const std::size_t count = dominators.size();
  LargeArray<std::uint32_t> below(count);  // The number of vertices below each, then the next free place below it.
  for (Vertex vertex = count - 1; vertex > 0; --vertex) below[dominators[vertex]] += below[vertex] + 1;

  DominatorTree tree{.sizes = LargeArray<std::uint32_t>(count)};
  tree.sizes[0] = count;
  below[0] = 1;
  LargeArray<DominatorTree::Place>& places = dominators;
  places[0] = 0;
  for (Vertex vertex = 1; vertex < count; ++vertex) {
    const std::uint32_t size = below[vertex] + 1;
    std::uint32_t& next_free = below[dominators[vertex]];
    places[vertex] = std::exchange(next_free, next_free + size);
    tree.sizes[places[vertex]] = size;
    below[vertex] = places[vertex] + 1;
  }
  for (Vertex& vertex : vertices) vertex = places[vertex];
  tree.places = std::move(vertices);
  return tree;
}

}  // namespace

DominatorTree find_dominators(Graph graph) {
  SpanningTree tree = search_depth_first(graph);
  graph = {};
  LargeArray<Vertex> dominators = DominatorSearch(tree).run();
  return lay_out(std::move(tree.vertices), std::move(dominators));
}

}  // namespace dumpsleuth
