#pragma once

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// Where the evidence shows no holder, puts in the likeliest by the look of the stacks, or marks the resource stranded.
// The graph then gives the likeliest cause in the same way as a proven one.
void guess_holders(const Scene& scene, WaitGraph& graph);

// Whether no thread is visibly at work, so that a wait for another thread is unlikely to end.
bool is_standstill(const Scene& scene);

}  // namespace dumpsleuth
