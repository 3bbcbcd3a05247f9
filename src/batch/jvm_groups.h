#pragma once

#include <vector>

#include "analyzers/scene/same_jvm.h"

namespace dumpsleuth {

struct Capture {
  JvmIdentity identity;
  bool is_heap = false;
};

// Sorts the captures of one folder by JVM, as lists of indices. Hosts that run one program look alike, and taking two
// for one could hide a hang, so a capture joins others only on firm evidence or when no other JVM fits it.
std::vector<std::vector<std::size_t>> group_by_jvm(const std::vector<Capture>& captures);

}  // namespace dumpsleuth
