#pragma once

#include <span>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// For each pool with `loans_inferred`, whose own list is not in the evidence: takes as its loans the values that maps
// keep under the pool, and the objects that name it as their `dataSource` or `memberOf`.
void infer_loans(const Scene& scene, std::span<Pool> pools);

}  // namespace dumpsleuth
