#pragma once

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// For each awaited pool with unknown holders, guesses: the threads inside its client library, the waiters that seem to
// have borrowed before, and the threads busy in the code that borrows. With none of these, the loans look lost.
void guess_pool_holders(const Scene& scene, WaitGraph& graph);

// Whether the stack of a pool's waiter shows that it has a loan already: a nested transaction, a pipeline.
bool looks_like_second_borrow(Stack stack);

}  // namespace dumpsleuth
