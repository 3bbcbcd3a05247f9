#pragma once

#include <vector>

#include "analyzers/memory/owners/crowds.h"

namespace dumpsleuth {

// The place on a way through the crowds at which few objects keep many: a map's entries, a list's elements, the links
// of a chain. Where there is no such place, it is the large object at the end.
struct ObjectPile {
  CrowdIndex entries = Crowds::kRoot;
  CrowdIndex inner = Crowds::kRoot;  // A further such place inside the entries, if any.
  CrowdIndex end = Crowds::kRoot;    // The crowd that takes most of the memory.
  std::uint64_t entry_count = 0;
  Amount amount;
  std::vector<CrowdIndex> members;  // The crowds whose own objects make up `amount`.
};

// The piles that take a share of the heap or of native memory, largest first. No crowd is in two.
std::vector<ObjectPile> find_piles(const Crowds& crowds);

// The crowd whose objects are the entries that keep those of `end`.
CrowdIndex entries_above(const Crowds& crowds, CrowdIndex end);

}  // namespace dumpsleuth
