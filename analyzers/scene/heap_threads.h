#pragma once

#include <vector>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// The live threads of the scene's heap, virtual ones included, as the heap alone shows them. Stacks are not yet read.
std::vector<Thread> read_heap_threads(const Scene& scene);

}  // namespace dumpsleuth
