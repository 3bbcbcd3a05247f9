#include "analyzers/memory/owners/trails.h"

#include <algorithm>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

using Rank = KeeperTree::Rank;

// Of each crowd on the way only the topmost object, the root's child first.
std::vector<Rank> climb(const Crowds& crowds, Rank rank) {
  std::vector<Rank> ranks{rank};
  for (Rank at = crowds.tree().keeper_of(rank); at != 0; at = crowds.tree().keeper_of(at)) {
    const CrowdIndex crowd = crowds.crowd_of(at);
    const auto is_alike = [&](Rank other) { return crowds.crowd_of(other) == crowd; };
    ranks.erase(std::find_if(ranks.begin(), ranks.end(), is_alike), ranks.end());
    ranks.push_back(at);
    if (crowds[crowd].is_statics) break;
  }
  std::reverse(ranks.begin(), ranks.end());
  return ranks;
}

const HeapClass* represented_by(const Heap& heap, ObjectId object) {
  const std::optional<ObjectDetails> details = heap.contents()->details(object, 0);
  return details ? details->represents : nullptr;
}

Reference reference_between(const Crowds& crowds, Rank rank, ObjectId from, ObjectId to) {
  const Rank keeper = crowds.tree().keeper_of(rank);
  const bool has_no_field =
      keeper == 0 || crowds[crowds.crowd_of(keeper)].is_array() || crowds.tree().local_at(rank) != nullptr;
  if (has_no_field) return {.from = from, .to = to};
  return crowds.tree().heap().contents()->link(from, to).value_or(Reference{from, to, "<class>"});
}

}  // namespace

const HeapClass* declaring_class(const HeapClass* type, std::string_view field) {
  while (type != nullptr && std::find(type->fields.begin(), type->fields.end(), field) == type->fields.end()) {
    type = type->super;
  }
  return type;
}

TrailStep step_along(const Heap& heap, const Reference& reference) {
  TrailStep step{.object = reference.to,
                 .type = represented_by(heap, reference.to),
                 .from = reference.from,
                 .field = reference.field,
                 .is_static = reference.is_static};
  step.is_class = step.type != nullptr;
  if (!step.is_class) step.type = heap.class_of(reference.to);
  if (reference.is_static) {
    step.declaring = represented_by(heap, reference.from);
  } else if (!reference.field.empty()) {
    step.declaring = declaring_class(heap.class_of(reference.from), reference.field);
  }
  return step;
}

std::vector<Trail> trails_to(const Crowds& crowds, std::span<const Rank> ranks) {
  const KeeperTree& tree = crowds.tree();
  std::vector<std::size_t> lengths;
  std::vector<Rank> pairs;  // For each step, its keeper and its own.
  for (const Rank rank : ranks) {
    const std::vector<Rank> way = climb(crowds, rank);
    lengths.push_back(way.size());
    for (const Rank step : way) pairs.insert(pairs.end(), {step == way.front() ? 0 : tree.keeper_of(step), step});
  }
  const std::vector<ObjectId> ids = tree.objects_at(pairs);

  std::vector<Trail> trails;
  std::size_t at = 0;
  for (const std::size_t length : lengths) {
    Trail& trail = trails.emplace_back();
    for (; trail.size() < length; at += 2) {
      const Rank rank = pairs[at + 1];
      const Reference reference =
          trail.empty() ? Reference{.to = ids[at + 1]} : reference_between(crowds, rank, ids[at], ids[at + 1]);
      trail.push_back(step_along(tree.heap(), reference));
      trail.back().crowd = crowds.crowd_of(rank);
      if (trail.size() > 1) trail.back().local = tree.local_at(rank);
    }
  }
  return trails;
}

std::vector<KeepingStep> path_of(std::span<const TrailStep> trail) {
  std::vector<KeepingStep> path;
  for (const TrailStep& step : trail) {
    std::string_view via = step.field;
    if (via.empty() && !path.empty()) via = step.local != nullptr ? "<local>" : "[]";
    path.push_back({std::string(via), std::string(step.class_name()), step.is_class});
  }
  return path;
}

}  // namespace dumpsleuth
