#pragma once

#include <vector>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Every pool that the heap or the stacks show, each with its waiters and creators.
std::vector<Pool> find_pools(const Scene& scene);

}  // namespace dumpsleuth
