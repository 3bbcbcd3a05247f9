#include "analyzers/waits/wakers/referrer_table.h"

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostReferrers = 64;
constexpr std::size_t kMostAtOnce = 500'000;

}  // namespace

bool ReferrerTable::fetch(std::vector<ObjectId> objects) {
  sort_unique(objects);
  std::erase_if(objects, [&](ObjectId id) { return entries_.contains(id); });
  if (objects.empty()) return true;

  Listing<Reference> found = scene_.sieve->referrers(objects, kMostAtOnce);
  const bool overflowed = found.items.size() >= kMostAtOnce;
  std::unordered_map<ObjectId, std::size_t> counts;
  for (const Reference& reference : found.items) ++counts[reference.to];
  const auto is_hub = [&](ObjectId id) { return counts[id] > kMostReferrers; };
  std::vector<ObjectId> others = objects;
  std::erase_if(others, is_hub);

  // A summary gets enough of a hub's referrers to be seen as one again.
  std::unordered_map<ObjectId, std::size_t> kept;
  for (const Reference& reference : found.items) {
    if (scene_.heap != scene_.sieve && is_hub(reference.to) && !reference.is_static && !reference.field.empty() &&
        kept[reference.to]++ <= kMostReferrers) {
      scene_.heap->field(reference.from, reference.field);
    }
  }
  std::erase_if(found.items, [&](const Reference& reference) { return is_hub(reference.to); });
  if (found.items.size() > room_) return false;
  const bool hubs_hide_rest = !found.complete && others.size() < objects.size();
  if (overflowed || hubs_hide_rest || scene_.heap != scene_.sieve) found = scene_.heap->referrers(others, room_ + 1);
  if (found.items.size() > room_) return false;
  room_ -= found.items.size();

  for (const ObjectId id : objects) entries_[id] = {.is_complete = found.complete && !is_hub(id), .is_hub = is_hub(id)};
  for (const Reference& reference : found.items) entries_[reference.to].references.push_back(reference);
  return true;
}

}  // namespace dumpsleuth
