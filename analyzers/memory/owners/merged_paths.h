#pragma once

#include <span>
#include <vector>

#include "parsers/heap/memory_account.h"

namespace dumpsleuth {

// The ways in which the instances of a class are kept. Each instance counts for one way: the most telling.
struct MergedPaths {
  struct Way {
    std::uint64_t instances = 0;
    ObjectId example = 0;
    std::vector<KeepingStep> path;
  };
  std::vector<Way> ways;  // The commonest first.
  std::uint64_t strongly_reachable = 0;
};

// Throws InputError.
MergedPaths merge_paths(const Heap& heap, std::span<const HeapClass* const> classes, std::size_t most);

}  // namespace dumpsleuth
