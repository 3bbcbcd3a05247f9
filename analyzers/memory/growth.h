#pragma once

#include <vector>

#include "analyzers/model/memory.h"

namespace dumpsleuth {

// The owners of either account, those that grew most first.
std::vector<OwnerChange> changes_between(const MemoryAccount& earlier, const MemoryAccount& later);

}  // namespace dumpsleuth
