#include "analyzers/graph/prospects.h"

#include <algorithm>

namespace dumpsleuth {
namespace {

// For a thread that waits for nothing in the graph.
bool shows_no_sign_of_finishing(const Thread& thread, bool is_awaited) {
  if (thread.dumped != nullptr && !thread.moved && thread.dumped->reported_stuck && !thread.is_idle()) return true;
  switch (thread.disposition) {
    case Disposition::Idle:
      // A blocking command has a timeout of its own, and a loop that is in use may come round to what it holds.
      return is_awaited && !thread.stack.empty() && !thread.is_carrier && !thread.moved &&
             thread.socket.limit != SocketWait::Limit::OwnCommand &&
             (thread.reading.reason == Reason::KnownLoop || !thread.history.has_moved());
    case Disposition::Working:
      return is_awaited && thread.history.motion == Motion::Burns;
    case Disposition::Spinning:
      return true;
    default:
      return !thread.history.is_passing && !thread.reading.awaits_owner() && thread.mounting != Mounting::WantsCarrier;
  }
}

// The resources that the chosen waits are for, and those that these are behind.
template <typename Counts>
std::vector<bool> awaited_resources(const WaitGraph& graph, Counts counts) {
  std::vector<bool> awaited(graph.resources.size());
  std::vector<ResourceIndex> pending;
  for (ThreadIndex thread = 0; thread < graph.waits.size(); ++thread) {
    for (const Wait& wait : graph.waits[thread]) {
      if (counts(thread, wait)) pending.push_back(wait.resource);
    }
  }
  while (!pending.empty()) {
    const ResourceIndex index = pending.back();
    pending.pop_back();
    if (awaited[index]) continue;
    awaited[index] = true;
    pending.insert(pending.end(), graph.resources[index].behind.begin(), graph.resources[index].behind.end());
  }
  return awaited;
}

}  // namespace

Prospects assess_prospects(const Scene& scene, const WaitGraph& graph, const NodeGraph& nodes) {
  const Stuck never = reduce(graph, {.trust = Trust::Guesses});
  const Stuck timeout = reduce(graph, {.trust = Trust::Guesses, .timeouts_fire = false, .halted = never.threads});
  std::vector<bool> awaited = awaited_resources(graph, [&](ThreadIndex thread, const Wait& wait) {
    return never.resources[wait.resource] || (!wait.is_passive && !scene.threads[thread].is_idle());
  });
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    if (graph.resources[index].has_backlog) awaited[index] = true;
  }
  const std::vector<bool> holders = graph.holders_of(awaited);
  // A worker that waits for work is about to take what is queued.
  std::vector<bool> kept = awaited;
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    if (graph.resources[index].kind == ResourceKind::Executor) kept[index] = false;
  }
  const std::vector<bool> keepers = graph.holders_of(kept);

  Prospects prospects{.stalled = std::vector<bool>(graph.waits.size())};
  std::vector<bool> halted = never.threads;
  for (ThreadIndex thread = 0; thread < graph.waits.size(); ++thread) {
    const bool is_awaited =
        scene.threads[thread].reading.reason == Reason::KnownLoop ? keepers[thread] : holders[thread];
    prospects.stalled[thread] = !never.threads[thread] && graph.active_wait(thread) == nullptr &&
                                shows_no_sign_of_finishing(scene.threads[thread], is_awaited);
    halted[thread] = halted[thread] || prospects.stalled[thread];
  }
  const Stuck stalled =
      reduce(graph, {.trust = Trust::Guesses, .timeouts_fire = false, .stranded_stay = true, .halted = halted});

  for (Node node = 0; node < nodes.size(); ++node) {
    const auto is_in = [&](const Stuck& stuck) -> bool {
      return nodes.is_thread(node) ? stuck.threads[node] : stuck.resources[nodes.resource_of(node)];
    };
    const bool is_involved = nodes.is_thread(node) ? is_in(never) || prospects.stalled[node] ||
                                                         (!scene.threads[node].is_idle() &&
                                                          (graph.active_wait(node) != nullptr || is_in(stalled)))
                                                   : bool{awaited[nodes.resource_of(node)]};
    Prospect prospect = Prospect::Queued;
    if (is_in(stalled)) prospect = Prospect::Stalled;
    if (is_in(timeout)) prospect = Prospect::Timeout;
    if (is_in(never)) prospect = Prospect::Never;
    prospects.of_node.push_back(is_involved ? prospect : Prospect::Uninvolved);
  }
  return prospects;
}

std::vector<Fate> find_fates(const WaitGraph& graph) {
  const Stuck stuck = reduce(graph, {.trust = Trust::Evidence});
  const std::vector<bool> holders = graph.holders_of(awaited_resources(
      graph, [&](ThreadIndex, const Wait& wait) { return !wait.timed && stuck.resources[wait.resource]; }));
  std::vector<Fate> fates(graph.waits.size(), Fate::Open);
  for (ThreadIndex thread = 0; thread < fates.size(); ++thread) {
    if (stuck.threads[thread]) fates[thread] = holders[thread] ? Fate::Deadlocked : Fate::Blocked;
  }
  return fates;
}

}  // namespace dumpsleuth
