#include "analyzers/memory/referrers.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace dumpsleuth {
namespace {

// One object's referrers, by class and field.
class ReferrerKinds {
 public:
  void add(const Heap& heap, ObjectId from, std::string_view kind, std::string via, std::size_t most) {
    const HeapClass* type = heap.class_of(from);
    Kind& alike = kinds_[{type != nullptr ? type->index : HeapPart::kNoClass, std::string(kind)}];
    if (alike.count++ < most) {
      alike.shown.push_back({from != 0 ? std::optional(label_of(heap, from)) : std::nullopt, std::move(via)});
    } else {
      ++alike.shown.back().more_alike;
    }
  }

  std::vector<ReferringObject> rarest_first() const {
    std::multimap<std::size_t, const Kind*> by_count;
    for (const auto& [key, kind] : kinds_) by_count.emplace(kind.count, &kind);
    std::vector<ReferringObject> all;
    for (const auto& [count, kind] : by_count) all.insert(all.end(), kind->shown.begin(), kind->shown.end());
    return all;
  }

 private:
  struct Kind {
    std::size_t count = 0;
    std::vector<ReferringObject> shown;
  };
  std::map<std::pair<std::uint32_t, std::string>, Kind> kinds_;
};

}  // namespace

std::vector<ObjectReferrers> find_referrers(const Heap& heap, std::span<const ObjectId> objects, std::size_t most) {
  constexpr std::size_t kMostCounted = 1'000'000;
  const Listing<Reference> references = heap.referrers(objects, std::max(most, kMostCounted));

  std::unordered_map<ObjectId, ReferrerKinds> by_object;
  for (const ObjectId object : objects) by_object[object];
  for (const GcRoot& root : heap.contents()->roots()) {
    if (!by_object.contains(root.object)) continue;
    const std::string via = root_description(root);
    by_object[root.object].add(heap, root.thread, via, via, most);
  }
  for (const Reference& reference : references.items) {
    by_object[reference.to].add(heap, reference.from, reference.field, link_name(heap, reference), most);
  }

  std::vector<ObjectReferrers> found;
  found.reserve(objects.size());
  for (const ObjectId object : objects) {
    found.push_back({label_of(heap, object), {by_object[object].rarest_first(), references.complete}});
  }
  return found;
}

}  // namespace dumpsleuth
