#include "analyzers/pools/libraries.h"

#include <array>

namespace dumpsleuth {

extern const PoolLibrary kCommonsPool2;

std::span<const PoolLibrary* const> pool_libraries() {
  static constexpr std::array kLibraries{
      &kCommonsPool2,
  };
  return kLibraries;
}

}  // namespace dumpsleuth
