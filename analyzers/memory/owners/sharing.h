#pragma once

#include <span>
#include <vector>

#include "analyzers/memory/owners/naming.h"

namespace dumpsleuth {

// For each crowd, who else keeps nearly all of its objects. Emptying one keeper then frees nothing. Costs a pass over
// the heap.
std::vector<std::vector<Keeper>> other_keepers_of(const Crowds& crowds, Namer& namer,
                                                  std::span<const CrowdIndex> wanted);

}  // namespace dumpsleuth
