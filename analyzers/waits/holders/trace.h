#pragma once

#include <functional>
#include <span>
#include <vector>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

enum class Referrer : std::uint8_t { Ignore, Follow, Root };

struct Trace {
  std::vector<Reference> path;    // From a root to the start, a very long one without its middle; empty when none.
  std::vector<Reference> direct;  // What refers to the start itself.
  bool exhausted = false;         // Everything that leads to the start was seen, and none of it is a root.
};

// Follows references backwards from each group of objects until `judge` calls one a root. All groups advance together,
// since each step costs a pass over the heap, and what several lead to is searched once. Gives up after a bounded
// number of passes and references.
std::vector<Trace> trace_backwards(const Heap& heap, std::span<const std::vector<ObjectId>> starts,
                                   const std::function<Referrer(const Reference&)>& judge);

// The same where each group has its own judge. The groups then share only the passes, so this is for a few of them.
std::vector<Trace> trace_backwards(const Heap& heap, std::span<const std::vector<ObjectId>> starts,
                                   const std::function<Referrer(std::size_t group, const Reference&)>& judge);

}  // namespace dumpsleuth
