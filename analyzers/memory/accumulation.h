#pragma once

#include <vector>

#include "analyzers/memory/retained_sizes.h"

namespace dumpsleuth {

// The objects in which memory piles up, the worst first. Such an object retains much, and not merely through one or two
// large objects of their own standing: a map rather than the class loader above it, or the table inside it.
std::vector<RetainedSizes::Place> find_accumulations(const RetainedSizes& tree, std::size_t most);

}  // namespace dumpsleuth
