#pragma once

#include <span>

#include "analyzers/pools/pool.h"

namespace dumpsleuth {

std::span<const PoolLibrary* const> pool_libraries();

}  // namespace dumpsleuth
