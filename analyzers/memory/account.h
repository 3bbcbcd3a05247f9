#pragma once

#include <optional>

#include "parsers/heap/memory_account.h"

namespace dumpsleuth {

// Who keeps the memory of a whole heap, which takes several passes over it; or what a summary has kept of that.
// Throws InputError.
std::optional<MemoryAccount> account_of(const Heap& heap);

}  // namespace dumpsleuth
