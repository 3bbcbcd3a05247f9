#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyzers/memory/dominators.h"
#include "analyzers/memory/object_graph.h"

namespace dumpsleuth {

// What would be freed with an object: itself, and all that it dominates.
struct Retained {
  std::uint64_t objects = 0;
  std::uint64_t bytes = 0;
};

// A heap's dominator tree, with the class and the size of the object at each place.
class RetainedSizes {
 public:
  using Place = DominatorTree::Place;
  static constexpr Place kRoot = 0;

  explicit RetainedSizes(const ObjectGraph& objects);

  // The places after `place` and before this are those that it dominates. Its first child is `place + 1`, and each
  // child's end is the next child.
  Place end_of(Place place) const { return tree_.end_of(place); }
  // Null for the root, and when unknown.
  const HeapClass* class_at(Place place) const;
  std::uint64_t shallow_bytes(Place place) const { return bytes_before_[place + 1] - bytes_before_[place]; }
  Retained retained(Place place) const;
  // What to rank by: retained bytes, or objects in a heap without sizes.
  std::uint64_t weight(Place place) const { return has_sizes_ ? retained(place).bytes : retained(place).objects; }

  // Of the objects that the one at `place` retains. By class index.
  std::vector<ClassTotal> class_totals(Place place) const;
  // Costs a pass over the tree.
  std::vector<ObjectId> objects_at(std::span<const Place> places) const;

 private:
  const ObjectGraph& objects_;
  bool has_sizes_;
  DominatorTree tree_;
  LargeArray<std::uint32_t> classes_;
  LargeArray<std::uint64_t> bytes_before_;  // The shallow bytes of all earlier places.
};

}  // namespace dumpsleuth
