#pragma once

#include <vector>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Adds the pools that the catalogue lacks, as far as their structure in the heap tells. Their waiters are taken from
// the pools in `pools` that are known by name only, and from the threads that wait in a bare queue or semaphore.
void read_unknown_pools(const Scene& scene, std::vector<Pool>& pools);

}  // namespace dumpsleuth
