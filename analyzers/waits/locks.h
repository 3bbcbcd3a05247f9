#pragma once

#include <span>

#include "analyzers/model/wait_graph.h"
#include "analyzers/waits/executors.h"

// Each adds one kind of resource to the graph, for the threads that do not wait for anything yet.
namespace dumpsleuth {

// Owners of monitors are not in a heap, so these come from the thread dump.
void add_monitors(const Scene& scene, WaitGraph& graph);
// ReentrantLock and its relatives, read-write locks and semaphores.
void add_synchronizers(const Scene& scene, WaitGraph& graph);
void add_class_initialisation(const Scene& scene, WaitGraph& graph);
void add_joins(const Scene& scene, WaitGraph& graph);
// After all others, since a suspended virtual thread matters only if it holds something.
void add_carriers(const Scene& scene, WaitGraph& graph);

}  // namespace dumpsleuth
