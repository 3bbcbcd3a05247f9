#include "analyzers/catalogue/libraries.h"

#include <array>

namespace dumpsleuth {

std::span<const PoolLibrary* const> pool_libraries() {
  // The first to know a stack gets it, and commons-pool 1 would take the creators of 2.
  static constexpr std::array kLibraries{
      &kCommonsPool2, &kHikari,      &kDruid,   &kC3p0,         &kTomcatJdbc,
      &kHttpClient4,  &kHttpClient5, &kMongoDb, &kCommonsPool1, &kOtherPools,
  };
  return kLibraries;
}

}  // namespace dumpsleuth
