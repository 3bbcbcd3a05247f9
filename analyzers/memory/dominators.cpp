#include "analyzers/memory/dominators.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "analyzers/memory/tree_path.h"
#include "parsers/parallel.h"

// Lengauer and Tarjan's algorithm with path compression. Semi-NCA is shorter, but quadratic for a long queue whose
// items are also in a map. Most objects have one referrer, which is their dominator, so the algorithm runs only on the
// junctions: those that have several.
namespace dumpsleuth {
namespace {

// A junction's number in depth-first order, from 1. The root counts as junction 0.
using Junction = std::uint32_t;

class DominatorSearch {
 public:
  explicit DominatorSearch(SpanningTree& tree)
      : tree_(tree), others_(std::move(tree.others)), states_(tree.is_junction.count() + 1) {
    parallel_ranges(states_.size() - 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t junction = begin; junction < end; ++junction) states_[junction + 1].semi = UINT32_MAX;
    });
  }

  // The immediate dominator of each junction.
  LargeArray<Vertex> run() && {
    contract();
    sort_sources();
    for (Junction junction = states_.size() - 1; junction > 0; --junction) find_semidominator(junction);
    empty_bucket(0);
    LargeArray<Vertex> dominators(states_.size());
    for (Junction junction = 1; junction < states_.size(); ++junction) {
      const State& state = states_[junction];
      dominators[junction] = state.link == junction ? state.semi : dominators[state.link];
    }
    return dominators;
  }

 private:
  static constexpr std::uint32_t kAhead = 12;

  // Memory is what limits this, so some members change their meaning as junctions are processed, last to first.
  struct State {
    Vertex semi;  // The semidominator.
    Junction ancestor;
    Junction label;  // Until it is processed, the number of its sources and then where they start.
    // The first junction in its bucket, then the next in the bucket that it is in, then itself if its semidominator is
    // its dominator, or else one with the same dominator.
    Junction link;
  };

  // Where a walk of the tree stands.
  struct Walk {
    struct Ancestor {
      Vertex vertex;
      Junction junction;
    };

    void step(Vertex parent, Vertex vertex) {
      path.step(parent, vertex);
      for (; nearest.vertex > parent; above.pop_back()) nearest = above.back();
    }
    void meet(Ancestor junction) { above.push_back(std::exchange(nearest, junction)); }

    TreePath path;
    Ancestor nearest{};  // Of the junctions on the path.
    LargeList<Ancestor> above;
  };

  // A stretch of the vertices, and the other edges that were found while it was searched.
  struct Share {
    Vertex begin = 0;
    Vertex end = 0;
    std::uint32_t edge = 0;
    std::uint32_t end_edge = 0;
  };

  // Walks the tree again, to find each junction's parent among junctions and to restate the other edges in their terms.
  void contract() {
    std::vector<Share> shares(worker_count());
    const std::size_t vertices = tree_.parents.count() - 1;
    Share share{.end = 1};
    for (std::size_t index = 0; index < shares.size(); ++index) {
      share = {share.end, static_cast<Vertex>(1 + vertices * (index + 1) / shares.size()), share.end_edge,
               share.end_edge};
      if (share.begin == share.end) continue;
      while (share.end_edge < others_.size() && others_[share.end_edge].from < share.end) ++share.end_edge;
      shares[index] = share;
    }
    parallel_for(shares.size(), [&](std::size_t index, std::size_t) {
      if (shares[index].begin < shares[index].end) contract(shares[index]);
    });
  }

  void contract(Share share) {
    Walk walk = walk_down_to(share.begin);
    Junction junctions = tree_.is_junction.set_up_to(share.begin - 1);
    tree_.parents.for_each(share.begin, share.end, [&](Vertex vertex, Vertex parent) {
      walk.step(parent, vertex);
      if (tree_.is_junction[vertex]) {
        offer(++junctions, parent);
        states_[junctions].ancestor = walk.nearest.junction;
        walk.meet({vertex, junctions});
      }
      for (; share.edge < share.end_edge && others_[share.edge].from <= vertex; ++share.edge) {
        if (share.edge + 2 * kAhead < share.end_edge) prefetch_after(share.edge, walk);
        restate(others_[share.edge], walk);
      }
    });
  }

  Walk walk_down_to(Vertex vertex) const {
    Flags is_above(vertex);
    tree_.parents.for_each_above(vertex, [&](Vertex ancestor) { is_above.set(ancestor); });
    Walk walk{TreePath(tree_.parents.count())};
    Vertex parent = 0;
    is_above.for_each([&](Vertex ancestor) {
      if (ancestor == 0) return;
      walk.step(std::exchange(parent, ancestor), ancestor);
      if (tree_.is_junction[ancestor]) walk.meet({ancestor, tree_.is_junction.set_up_to(ancestor)});
    });
    return walk;
  }

  void offer(Junction junction, Vertex semi) {
    const std::atomic_ref known(states_[junction].semi);
    for (Vertex seen = known.load(std::memory_order_relaxed);
         semi < seen && !known.compare_exchange_weak(seen, semi);) {
    }
  }

  [[gnu::always_inline]] void prefetch_after(std::uint32_t edge, const Walk& walk) const {
    walk.path.prefetch(others_[edge + kAhead].to);
    tree_.is_junction.prefetch(others_[edge + 2 * kAhead].to);
    __builtin_prefetch(&states_[tree_.is_junction.set_up_to(others_[edge + kAhead].to)]);
  }

  // An edge from a higher vertex offers the point where the two branches of the tree meet, and whatever the junctions
  // between that point and its source are offered. One with no more to offer then leads to the root.
  void restate(SpanningTree::OtherEdge& edge, const Walk& walk) {
    const auto [from, to] = std::exchange(edge, {});
    const Junction target = tree_.is_junction.set_up_to(to);
    const Junction source = walk.nearest.junction;
    if (from >= to && source == target) return;  // It leads back up, past no junction.
    offer(target, from < to ? from : walk.path.last_up_to(to));
    if (from > to && source > target) edge = {source, target};
  }

  // By target, so that what they lead to can be fetched well ahead.
  void sort_sources() {
    for (std::size_t edge = 0; edge < others_.size(); ++edge) {
      others_[source_count_] = others_[edge];
      source_count_ += others_[edge].to != 0 ? 1 : 0;
    }
    for (std::uint32_t edge = 0; edge < source_count_; ++edge) ++states_[others_[edge].to].label;
    sources_ = LargeArray<Junction>(source_count_);
    std::uint32_t end = 0;
    for (State& state : states_) state.label = end += state.label;
    for (std::uint32_t edge = 0; edge < source_count_; ++edge) {
      if (edge + 2 * kAhead < source_count_) {
        __builtin_prefetch(&states_[others_[edge + 2 * kAhead].to]);
        __builtin_prefetch(&sources_[states_[others_[edge + kAhead].to].label - 1]);
      }
      sources_[--states_[others_[edge].to].label] = others_[edge].from;
    }
    others_ = {};
  }

  void find_semidominator(Junction junction) {
    empty_bucket(junction);
    State& state = states_[junction];
    while (source_count_ > state.label) {
      if (--source_count_ >= 2 * kAhead) {
        __builtin_prefetch(&states_[sources_[source_count_ - 2 * kAhead]]);
        __builtin_prefetch(&states_[states_[sources_[source_count_ - kAhead]].ancestor]);
      }
      state.semi = std::min(state.semi, states_[lowest_above(sources_[source_count_], junction)].semi);
    }
    state.label = junction;
    const Junction bucket = tree_.is_junction.set_up_to(state.semi);
    state.link = state.ancestor <= bucket ? junction : std::exchange(states_[bucket].link, junction);
  }

  // Settles the junctions whose semidominator is `owner`, or lies between it and the next junction.
  void empty_bucket(Junction owner) {
    for (Junction junction = states_[owner].link; junction != 0;) {
      const Junction lowest = lowest_above(junction, owner);
      State& state = states_[junction];
      junction = std::exchange(state.link, states_[lowest].semi < state.semi ? lowest : junction);
    }
  }

  // Of `junction` and its ancestors after `current`, the one with the lowest semidominator.
  Junction lowest_above(Junction junction, Junction current) {
    for (Junction at = junction; states_[at].ancestor > current; at = states_[at].ancestor) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      State& state = states_[path_.back()];
      const State& ancestor = states_[state.ancestor];
      if (states_[ancestor.label].semi < states_[state.label].semi) state.label = ancestor.label;
      state.ancestor = ancestor.ancestor;
    }
    return states_[junction].label;
  }

  const SpanningTree& tree_;
  LargeList<SpanningTree::OtherEdge> others_;  // Restated, they lead from junction to junction.
  LargeArray<State> states_;
  LargeArray<Junction> sources_;  // Of the restated edges.
  std::uint32_t source_count_ = 0;
  LargeList<Junction> path_;
};

// A dominator's number is lower than those it dominates, so plain loops do for a traversal. Gives places by vertex.
DominatorTree lay_out(PackedParents parents, const Flags is_junction, LargeArray<Vertex> dominators) {
  // First the number of vertices below each. Those then take their places from the last back, which leaves its own.
  LargeArray<std::uint32_t> places(parents.count());
  LargeArray<std::uint32_t> sizes(parents.count());
  // Several cores are quicker to get the pages from the system.
  constexpr std::size_t kPiece = 1 << 21;
  parallel_ranges(places.size(), kPiece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; vertex += 1024) places[vertex] = 0;
  });
  Junction junction = dominators.size() - 1;
  parents.for_each_backwards([&](Vertex vertex, Vertex parent) {
    places[is_junction[vertex] ? dominators[junction--] : parent] += places[vertex] + 1;
  });
  sizes[0] = places[0] + 1;
  parents.for_each(1, parents.count(), [&](Vertex vertex, Vertex parent) {
    // Memory is at its peak here.
    if (vertex % kPiece == 0) {
      parents.discard(vertex - kPiece, vertex);
      dominators.discard(0, junction - junction % (kPiece / 4));
    }
    const std::uint32_t size = places[vertex] + 1;
    std::uint32_t& last_free = places[is_junction[vertex] ? dominators[++junction] : parent];
    places[vertex] = last_free;
    last_free -= size;
    sizes[last_free + 1] = size;
  });
  return {std::move(places), std::move(sizes)};
}

}  // namespace

DominatorTree find_dominators(Graph graph) {
  SpanningTree tree = find_spanning_tree(std::move(graph));
  LargeArray<Vertex> dominators = DominatorSearch(tree).run();
  DominatorTree by_vertex = lay_out(std::move(tree.parents), std::move(tree.is_junction), std::move(dominators));
  parallel_ranges(tree.vertices.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) tree.vertices[node] = by_vertex.places[tree.vertices[node]];
  });
  return {std::move(tree.vertices), std::move(by_vertex.sizes)};
}

}  // namespace dumpsleuth
