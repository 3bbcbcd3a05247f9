#include "analyzers/memory/growth.h"

#include <algorithm>

namespace dumpsleuth {

std::vector<OwnerChange> changes_between(const MemoryAccount& earlier, const MemoryAccount& later) {
  std::vector<OwnerChange> changes;
  changes.reserve(later.owners.size());
  for (const MemoryOwner& owner : later.owners) changes.push_back({.after = owner});
  for (const MemoryOwner& owner : earlier.owners) {
    auto change = std::ranges::find(changes, owner.keeper, [](const OwnerChange& one) { return one.after.keeper; });
    if (change == changes.end())
      change = changes.insert(change, {.after = {.keeper = owner.keeper, .container = owner.container}});
    change->entries_before = owner.entries;
    change->limit_has_risen = owner.limit && change->after.limit > owner.limit;
    change->bytes_before = owner.bytes;
    change->native_bytes_before = owner.native_bytes;
  }
  std::ranges::stable_sort(changes, std::greater(), &OwnerChange::more_bytes);
  return changes;
}

}  // namespace dumpsleuth
