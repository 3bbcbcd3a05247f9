#pragma once

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// For a pool that has no link with what it lent: the locals of threads in a task that are of the likeliest class to be
// its items. That class is named like `namesake`, the pool or its factory, or has just as many instances as are lent.
std::vector<Loan> items_in_frames(const Scene& scene, const Pool& pool, std::string_view namesake);

}  // namespace dumpsleuth
