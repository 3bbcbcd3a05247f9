#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzers/scene/stack_groups.h"

namespace dumpsleuth {

enum class ThreadsFormat : std::uint8_t { Text, Json, Folded };

struct ThreadsOptions {
  std::vector<std::string> files;
  std::string output;
  ThreadsFormat format = ThreadsFormat::Text;
  ThreadPatterns patterns;
  bool idle = false;     // List idle threads like the others.
  std::size_t dump = 0;  // The one dump to show, from 1; 0 for all.
};

int run_threads(const ThreadsOptions& options);

}  // namespace dumpsleuth
