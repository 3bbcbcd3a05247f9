#include "analyzers/memory/retained_sizes.h"

#include "parsers/parallel.h"

namespace dumpsleuth {

RetainedSizes::RetainedSizes(const ObjectGraph& objects)
    : objects_(objects),
      has_sizes_(objects.heap().contents()->is_whole_heap()),
      tree_(find_dominators(objects.read_edges())),
      shapes_(objects, tree_.places, tree_.sizes.size()),
      before_(tree_.sizes.size() / kStride + 1) {
  parallel_ranges(before_.size() - 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) before_[at + 1] = sum(at * kStride, (at + 1) * kStride);
  });
  for (std::size_t at = 1; at < before_.size(); ++at) before_[at] += before_[at - 1];
}

Amount RetainedSizes::sum(Place begin, Place end) const {
  Amount total;
  for (Place place = begin; place < end; ++place) total += shapes_[place].amount;
  return total;
}

Amount RetainedSizes::before(Place place) const {
  return sum(place - place % kStride, place) += before_[place / kStride];
}

Amount RetainedSizes::retained(Place place) const {
  return tree_.sizes[place] <= kStride ? sum(place, end_of(place)) : before(end_of(place)) - before(place);
}

}  // namespace dumpsleuth
