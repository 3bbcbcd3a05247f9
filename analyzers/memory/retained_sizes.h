#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyzers/memory/dominators.h"
#include "analyzers/memory/shapes.h"

namespace dumpsleuth {

// A heap's dominator tree, with the class and the size of the object at each place.
class RetainedSizes {
 public:
  using Place = DominatorTree::Place;
  static constexpr Place kRoot = 0;

  explicit RetainedSizes(const ObjectGraph& objects);

  // The places after `place` and before this are those that it dominates. Its first child is `place + 1`, and each
  // child's end is the next child.
  Place end_of(Place place) const { return tree_.end_of(place); }
  const ObjectShape& shape_at(Place place) const { return shapes_[place]; }
  // Null for the root, and when unknown.
  const HeapClass* class_at(Place place) const { return shapes_[place].type; }
  // What would be freed with an object: itself, and all that it dominates.
  Amount retained(Place place) const;
  // What to rank by: retained bytes, or objects in a heap without sizes.
  std::uint64_t weight(Place place) const { return has_sizes_ ? retained(place).bytes : retained(place).objects; }
  const Amount& garbage() const { return shapes_.left_out(); }

  // kRoot for garbage.
  Place place_of(ObjectId object) const { return tree_.places[objects_.numbers().node(object)]; }
  // Costs a pass over the tree.
  std::vector<ObjectId> objects_at(std::span<const Place> places) const {
    return objects_.objects_at(places, tree_.places);
  }

 private:
  static constexpr Place kStride = 64;

  Amount sum(Place begin, Place end) const;
  Amount before(Place place) const;

  const ObjectGraph& objects_;
  bool has_sizes_;
  DominatorTree tree_;
  Shapes shapes_;
  LargeArray<Amount> before_;  // The sum of all earlier places, for one place in kStride.
};

}  // namespace dumpsleuth
