#include "analyzers/memory/accumulation.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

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
  std::uint64_t weight = 0;
};

// What a class's name says, which is asked at every link of a long chain.
struct Traits {
  explicit Traits(const HeapClass* type)
      : is_class_object(type->name == "java.lang.Class"),
        is_thread(ancestor_named(type, "java.lang.Thread") != nullptr),
        is_array(type->name.ends_with("[]")),
        is_collection(is_jdk_collection(type)),
        is_part(is_collection_part(type)) {}

  bool is_class_object;
  bool is_thread;
  bool is_array;
  bool is_collection;
  bool is_part;
};

class Classes {
 public:
  bool is_class_object(const HeapClass* type) { return type != nullptr && of(type).is_class_object; }

  // Whether an object is merely how the one above it stores things.
  bool is_storage(const HeapClass* type, const Descent& above) {
    if (type == nullptr || above.lineage.front() == nullptr) return false;
    const Traits own = of(type);
    const Traits parent = of(above.lineage.front());
    if (own.is_class_object) return false;
    if (own.is_array) return !parent.is_class_object && !parent.is_thread;
    if (own.is_collection) return parent.is_collection;                 // The map of a set; what a wrapper wraps.
    return own.is_part || std::ranges::count(above.lineage, type) > 0;  // The latter is a link of a chain.
  }

 private:
  Traits of(const HeapClass* type) {
    if (type->index >= traits_.size()) traits_.resize(type->index + 1);
    std::optional<Traits>& known = traits_[type->index];
    return known ? *known : known.emplace(type);
  }

  std::vector<std::optional<Traits>> traits_;
};

}  // namespace

std::vector<RetainedSizes::Place> find_accumulations(const RetainedSizes& tree, std::size_t most) {
  const std::uint64_t least = std::max<std::uint64_t>(tree.weight(RetainedSizes::kRoot) / kShareOfHeap, 1);
  std::map<RetainedSizes::Place, std::uint64_t> charged;
  Classes classes;
  for (std::vector<Descent> pending{{.weight = tree.weight(RetainedSizes::kRoot)}}; !pending.empty();) {
    const Descent at = pending.back();
    pending.pop_back();
    std::uint64_t spread = at.weight;
    for (RetainedSizes::Place child = at.place + 1; child < tree.end_of(at.place); child = tree.end_of(child)) {
      const std::uint64_t weight = tree.weight(child);
      if (weight < least) continue;
      const HeapClass* type = tree.class_at(child);
      const bool is_in_a_crowd = weight < at.weight / kShareOfParent;
      if (is_in_a_crowd && at.place != RetainedSizes::kRoot && !classes.is_class_object(type)) continue;
      spread -= weight;
      pending.push_back({child,
                         classes.is_storage(type, at) ? at.owner : child,
                         {type, at.lineage[0], at.lineage[1], at.lineage[2]},
                         weight});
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
