#pragma once

#include <cstddef>
#include <string_view>

namespace dumpsleuth {

// For tables whose keys have thousands of bytes, where it is several times as fast as std::hash.
struct LongTextHash {
  std::size_t operator()(std::string_view text) const;
};

}  // namespace dumpsleuth
