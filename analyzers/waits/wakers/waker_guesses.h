#pragma once

#include <vector>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

// Without a heap, or where it shows nobody, the stacks still suggest who is to end a wait.
namespace dumpsleuth {

using Threads = std::vector<ThreadIndex>;

// Enough to tell whether any of them can proceed, and bounded however many threads there are.
inline constexpr std::size_t kMostGuessedWakers = 200;

// One signal whose giver is to be guessed.
struct WakerQuestion {
  const Scene& scene;
  const WaitGraph& graph;
  const Threads& busy;  // Those that are not idle. Of very many with one stack, only some.
  const Resource& signal;
  const Thread& waiter;  // Its first.

  // The busy threads that do not wait for this signal themselves.
  template <typename Predicate>
  Threads others(Predicate is_wanted) const {
    Threads chosen;
    for (const ThreadIndex index : busy) {
      if (chosen.size() == kMostGuessedWakers) break;
      if (graph.awaited_by(index) != &signal && is_wanted(scene.threads[index])) chosen.push_back(index);
    }
    return chosen;
  }
};

// The threads whose stacks show that they do what the wait is for.
Threads wakers_by_role(const WakerQuestion& asked);
// Nobody is at work for the wait, so it may be for one of the threads that wait in turn.
Threads wakers_by_standstill(const WakerQuestion& asked);
// While a loop waits for itself, nothing that it should deliver comes to anybody.
Threads wakers_by_blocked_loop(const WakerQuestion& asked);

}  // namespace dumpsleuth
