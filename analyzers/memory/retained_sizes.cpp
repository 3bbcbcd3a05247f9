#include "analyzers/memory/retained_sizes.h"

#include <atomic>
#include <numeric>

namespace dumpsleuth {

RetainedSizes::RetainedSizes(const ObjectGraph& objects)
    : objects_(objects),
      has_sizes_(objects.heap().contents()->is_whole_heap()),
      tree_(find_dominators(objects.read_edges())),
      classes_(tree_.sizes.size()),
      bytes_before_(tree_.sizes.size() + 1) {
  classes_[kRoot] = HeapPart::kNoClass;
  objects.for_each_part(false, [&](const HeapPart& part) {
    for (const HeapPart::Object& object : part.objects) {
      const Node node = objects.numbers().node(object.id);
      if (!tree_.is_reachable(node)) continue;
      // Atomic, for objects that a damaged dump has twice.
      const Place place = tree_.places[node];
      std::atomic_ref(classes_[place]).store(object.class_index, std::memory_order_relaxed);
      std::atomic_ref(bytes_before_[place + 1]).store(object.shallow_bytes, std::memory_order_relaxed);
    }
  });
  std::partial_sum(bytes_before_.begin(), bytes_before_.end(), bytes_before_.begin());
}

const HeapClass* RetainedSizes::class_at(Place place) const {
  return classes_[place] != HeapPart::kNoClass ? objects_.heap().classes()[classes_[place]] : nullptr;
}

Retained RetainedSizes::retained(Place place) const {
  return {tree_.sizes[place] - (place == kRoot ? 1 : 0), bytes_before_[end_of(place)] - bytes_before_[place]};
}

std::vector<ClassTotal> RetainedSizes::class_totals(Place place) const {
  std::vector<ClassTotal> totals(objects_.heap().classes().size());
  for (const Place end = end_of(place); place < end; ++place) {
    if (classes_[place] != HeapPart::kNoClass) totals[classes_[place]] += {1, shallow_bytes(place)};
  }
  return totals;
}

std::vector<ObjectId> RetainedSizes::objects_at(std::span<const Place> places) const {
  std::vector<bool> is_wanted(tree_.sizes.size());
  for (const Place place : places) is_wanted[place] = true;
  IdMap<ObjectId> by_place(places.size());
  for (Node node = 1; node < tree_.places.size(); ++node) {
    if (is_wanted[tree_.places[node]]) by_place.add(tree_.places[node], objects_.numbers().object(node));
  }
  std::vector<ObjectId> found;
  found.reserve(places.size());
  for (const Place place : places) found.push_back(by_place.value_or(place, 0));
  return found;
}

}  // namespace dumpsleuth
