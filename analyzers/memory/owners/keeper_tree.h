#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyzers/memory/shapes.h"

namespace dumpsleuth {

// Gives each reachable object one keeper: the referrer on its most telling path from a root. Static fields come before
// the fields of threads, those before locals, an outer frame before an inner one, and weak references last; within each
// kind the shortest path wins. Unlike a dominator tree, it leaves nothing to the root because two owners share it.
class KeeperTree {
 public:
  // An object's position in the order of the search, so a keeper's is lower than those it keeps. Those that one object
  // keeps by its fields or elements follow each other. The root's is 0, which also stands for "none".
  using Rank = std::uint32_t;

  explicit KeeperTree(const ObjectGraph& objects);

  const ObjectGraph& objects() const { return objects_; }
  const Heap& heap() const { return objects_.heap(); }
  Rank size() const { return links_.count; }
  Rank keeper_of(Rank rank) const { return links_.keepers[rank]; }
  // From here on, objects are only softly, weakly or finalizer reachable.
  Rank first_weak() const { return links_.first_weak; }
  // The frame of a thread's local, or else null.
  const GcRoot* local_at(Rank rank) const { return links_.locals.value_or(rank, nullptr); }
  // By rank. Costs a pass over the heap.
  Shapes read_shapes() const { return {objects_, links_.ranks, links_.count}; }

  Rank rank_of(ObjectId object) const { return links_.ranks[objects_.numbers().node(object)]; }
  bool is_strongly_reachable(ObjectId object) const { return rank_of(object) != 0 && rank_of(object) < first_weak(); }
  // Costs a pass over the tree.
  std::vector<ObjectId> objects_at(std::span<const Rank> ranks) const {
    return objects_.objects_at(ranks, links_.ranks);
  }

 private:
  struct Links {
    LargeArray<Rank> ranks;  // By node.
    LargeArray<Rank> keepers;
    IdMap<const GcRoot*> locals;  // By rank.
    Rank count = 0;
    Rank first_weak = 0;
  };
  class Search;

  const ObjectGraph& objects_;
  Links links_;
};

}  // namespace dumpsleuth
