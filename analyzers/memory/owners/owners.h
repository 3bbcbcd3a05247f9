#pragma once

#include <vector>

#include "analyzers/memory/owners/naming.h"

namespace dumpsleuth {

// The owners of the heap's piles, largest first.
std::vector<MemoryOwner> find_memory_owners(const Crowds& crowds, Namer& namer);

// An owner with only what the way to one of its entries tells.
MemoryOwner owner_by(const Crowds& crowds, const Naming& naming);

}  // namespace dumpsleuth
