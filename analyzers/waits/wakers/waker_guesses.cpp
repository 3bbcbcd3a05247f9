#include "analyzers/waits/wakers/waker_guesses.h"

#include <unordered_map>

#include "analyzers/waits/waits.h"

namespace dumpsleuth {

void guess_wakers(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::unordered_map<const Frame*, std::size_t> alike;
  const Threads busy = scene.threads_where([&](const Thread& thread) {
    return !thread.is_idle() && !thread.stack.empty() && ++alike[thread.stack.data()] <= kMostGuessedWakers;
  });
  // Those that close a cycle come last, since they look at the edges of the others.
  for (const auto guess : {wakers_by_role, wakers_by_standstill, wakers_by_blocked_loop}) {
    for (Resource& signal : graph.resources) {
      const bool is_settled = signal.waker == Waker::Peer || signal.waker == Waker::Nobody || !signal.holds.empty();
      if (!is_signal(signal.kind) || !signal.holders_unknown || is_settled) continue;
      const Threads wakers = guess({scene, graph, busy, signal, scene.threads[signal.waiters.front()]});
      if (wakers.empty()) continue;
      signal.add_holds(wakers, Basis::Guessed);
      for (Hold& hold : signal.holds) hold.serves = scene.threads[hold.thread].reading.loop == Loop::Events;
      signal.may_free = signal.is_stranded = false;
    }
  }
}

}  // namespace dumpsleuth
