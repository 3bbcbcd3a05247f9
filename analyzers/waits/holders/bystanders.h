#pragma once

#include <span>
#include <vector>

#include "analyzers/waits/holders/barriers.h"

namespace dumpsleuth {

// The threads from which to search for holders. Among thousands, most are bystanders: each has a few objects of its own
// that lead to no loan. That is quick to see thread by thread, and only a sample of them is kept.
std::vector<ThreadIndex> threads_worth_searching(const Scene& scene, std::span<const Pool> pools,
                                                 const Barriers& barriers);

}  // namespace dumpsleuth
