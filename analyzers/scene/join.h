#pragma once

#include <span>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Puts one JVM's captures together by thread, since addresses go stale at any collection. `series` is in order of time
// and may be empty; the heaps may be null (see Scene).
Scene join_captures(std::span<const ThreadDump* const> series, const Heap* heap, const Heap* sieve);

}  // namespace dumpsleuth
