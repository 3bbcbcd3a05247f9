#pragma once

#include "src/wording/narration.h"

namespace dumpsleuth {

// What keeps a finding's virtual threads on their carriers.
struct Pinning {
  std::string_view place;  // "synchronized code"
  std::string_view remedy;
};

Pinning pinning_of(const Narration& story);

}  // namespace dumpsleuth
