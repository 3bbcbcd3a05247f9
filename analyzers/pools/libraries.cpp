#include "analyzers/pools/libraries.h"

#include <array>

namespace dumpsleuth {

extern const PoolLibrary kC3p0;
extern const PoolLibrary kCommonsPool1;
extern const PoolLibrary kCommonsPool2;
extern const PoolLibrary kDruid;
extern const PoolLibrary kHikari;
extern const PoolLibrary kHttpClient4;
extern const PoolLibrary kHttpClient5;
extern const PoolLibrary kMongoDb;
extern const PoolLibrary kTomcatJdbc;

std::span<const PoolLibrary* const> pool_libraries() {
  // The first to know a stack gets it, and commons-pool 1 would take the creators of 2.
  static constexpr std::array kLibraries{
      &kCommonsPool2, &kHikari, &kDruid, &kC3p0, &kTomcatJdbc, &kHttpClient4, &kHttpClient5, &kMongoDb, &kCommonsPool1,
  };
  return kLibraries;
}

}  // namespace dumpsleuth
