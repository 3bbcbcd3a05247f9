#pragma once

#include <optional>
#include <span>

#include "analyzers/model/memory.h"

namespace dumpsleuth {

// The owner that grew most from the first heap to the last, if it grew in earnest and never shrank.
std::optional<OwnerChange> find_growth(std::span<const MemoryAccount> accounts, const Heap& latest);

}  // namespace dumpsleuth
