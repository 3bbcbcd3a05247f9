#include "analyzers/memory/accumulation.h"

#include <algorithm>
#include <array>
#include <map>

#include "analyzers/java/object.h"
#include "analyzers/memory/labels.h"

namespace dumpsleuth {
namespace {

constexpr std::uint64_t kShareOfHeap = 100;   // Less than one part in so many is not worth a look.
constexpr std::uint64_t kShareOfParent = 10;  // A child with less than one part in so many is one of a crowd.

struct Descent {
  RetainedSizes::Place place = RetainedSizes::kRoot;
  RetainedSizes::Place owner = RetainedSizes::kRoot;  // Who is charged for what piles up here.
  std::array<const HeapClass*, 4> lineage{};          // The classes of this object and of those just above it.
};

bool is_class_object(const HeapClass* type) { return type != nullptr && type->name == "java.lang.Class"; }

// Whether an object is merely how the one above it stores things.
bool is_storage(const HeapClass* type, const Descent& above) {
  const HeapClass* parent = above.lineage.front();
  if (type == nullptr || parent == nullptr || is_class_object(type)) return false;
  if (type->name.ends_with("[]")) {
    return !is_class_object(parent) && ancestor_named(parent, "java.lang.Thread") == nullptr;
  }
  if (is_jdk_collection(type)) return is_jdk_collection(parent);  // The map of a set; what a wrapper wraps.
  if (is_collection_part(type)) return true;
  return std::find(above.lineage.begin(), above.lineage.end(), type) != above.lineage.end();  // A link of a chain.
}

}  // namespace

std::vector<RetainedSizes::Place> find_accumulations(const RetainedSizes& tree, std::size_t most) {
  const std::uint64_t least = std::max<std::uint64_t>(tree.weight(RetainedSizes::kRoot) / kShareOfHeap, 1);
  std::map<RetainedSizes::Place, std::uint64_t> charged;
  for (std::vector<Descent> pending(1); !pending.empty();) {
    const Descent at = pending.back();
    pending.pop_back();
    const std::uint64_t weight = tree.weight(at.place);
    std::uint64_t spread = weight;
    for (RetainedSizes::Place child = at.place + 1; child < tree.end_of(at.place); child = tree.end_of(child)) {
      if (tree.weight(child) < least) continue;
      const HeapClass* type = tree.class_at(child);
      const bool is_in_a_crowd = tree.weight(child) < weight / kShareOfParent;
      if (is_in_a_crowd && at.place != RetainedSizes::kRoot && !is_class_object(type)) continue;
      spread -= tree.weight(child);
      pending.push_back(
          {child, is_storage(type, at) ? at.owner : child, {type, at.lineage[0], at.lineage[1], at.lineage[2]}});
    }
    if (at.owner != RetainedSizes::kRoot) charged[at.owner] += spread;
  }

  std::vector<RetainedSizes::Place> found;
  for (const auto& [place, weight] : charged) {
    if (weight >= least) found.push_back(place);
  }
  std::stable_sort(found.begin(), found.end(),
                   [&](RetainedSizes::Place a, RetainedSizes::Place b) { return charged[a] > charged[b]; });
  found.resize(std::min(found.size(), most));
  return found;
}

}  // namespace dumpsleuth
