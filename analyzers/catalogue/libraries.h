#pragma once

#include <span>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Each is defined in a file of its own.
extern const PoolLibrary kC3p0;
extern const PoolLibrary kCommonsPool1;
extern const PoolLibrary kCommonsPool2;
extern const PoolLibrary kDruid;
extern const PoolLibrary kHikari;
extern const PoolLibrary kHttpClient4;
extern const PoolLibrary kHttpClient5;
extern const PoolLibrary kMongoDb;
extern const PoolLibrary kOtherPools;
extern const PoolLibrary kTomcatJdbc;

std::span<const PoolLibrary* const> pool_libraries();

}  // namespace dumpsleuth
