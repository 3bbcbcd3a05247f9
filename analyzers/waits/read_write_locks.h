#pragma once

#include <span>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// Adds a ReentrantReadWriteLock that no thread holds for writing. `waiters` are all that park on `sync`.
// A thread dump never shows readers; the heap has each one's count in a thread-local.
void add_read_held_lock(const Scene& scene, const JavaObject& sync, std::span<const ThreadIndex> waiters,
                        WaitGraph& graph);

}  // namespace dumpsleuth
