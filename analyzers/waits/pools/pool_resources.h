#pragma once

#include <span>

#include "analyzers/waits/executor_resources.h"
#include "analyzers/waits/holders/ownership.h"

namespace dumpsleuth {

// Adds each pool with its holders and waiters.
void add_pools(const Scene& scene, std::span<const Pool> pools, const Ownership& ownership,
               ExecutorResources& executors, WaitGraph& graph);

}  // namespace dumpsleuth
