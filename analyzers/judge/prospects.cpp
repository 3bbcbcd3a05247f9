#include "analyzers/judge/prospects.h"

#include <algorithm>

namespace dumpsleuth {
namespace {

bool shows_no_sign_of_finishing(const Thread& thread) {
  if (thread.progressing || thread.moved || thread.reading.timed)
    return thread.activity() == Activity::Idle && !thread.moved;
  switch (thread.activity()) {
    case Activity::Network:
      return thread.socket.limit == SocketWait::Limit::None ||
             (thread.socket.limit == SocketWait::Limit::Unknown && thread.still_seconds);
    case Activity::Running:
      return thread.still_seconds && thread.dumped->cpu_ms;
    case Activity::AwaitingSignal:
      return true;
    case Activity::Idle:
      return !thread.stack.empty() && !thread.is_carrier;
    default:
      return false;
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

std::vector<bool> holders_of(const WaitGraph& graph, const std::vector<bool>& resources) {
  std::vector<bool> holds(graph.waits.size());
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    if (!resources[index]) continue;
    for (const Hold& hold : graph.resources[index].holds) holds[hold.thread] = true;
  }
  return holds;
}

}  // namespace

Prospects assess_prospects(const Scene& scene, const WaitGraph& graph, const NodeGraph& nodes) {
  const Stuck never = reduce(graph, {.trust = Trust::Guesses});
  const Stuck timeout = reduce(graph, {.trust = Trust::Guesses, .timeouts_fire = false, .halted = never.threads});
  std::vector<bool> awaited = awaited_resources(
      graph, [&](ThreadIndex, const Wait& wait) { return !wait.is_passive || never.resources[wait.resource]; });
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    if (graph.resources[index].has_backlog) awaited[index] = true;
  }
  const std::vector<bool> holders = holders_of(graph, awaited);

  Prospects prospects{.stalled = std::vector<bool>(graph.waits.size()), .proven_never = reduce(graph, {}).threads};
  prospects.proven_but_for_timeout = reduce(graph, {.timeouts_fire = false, .halted = prospects.proven_never}).threads;
  std::vector<bool> halted = never.threads;
  for (ThreadIndex thread = 0; thread < graph.waits.size(); ++thread) {
    prospects.stalled[thread] = holders[thread] && !never.threads[thread] && graph.active_wait(thread) == nullptr &&
                                shows_no_sign_of_finishing(scene.threads[thread]);
    halted[thread] = halted[thread] || prospects.stalled[thread];
  }
  const Stuck stalled =
      reduce(graph, {.trust = Trust::Guesses, .timeouts_fire = false, .stranded_stay = true, .halted = halted});

  for (Node node = 0; node < nodes.size(); ++node) {
    const auto is_in = [&](const Stuck& stuck) -> bool {
      return nodes.is_thread(node) ? stuck.threads[node] : stuck.resources[nodes.resource_of(node)];
    };
    const bool is_involved = nodes.is_thread(node) ? graph.active_wait(node) != nullptr || is_in(stalled)
                                                   : bool{awaited[nodes.resource_of(node)]};
    Prospect prospect = Prospect::Queued;
    if (is_in(stalled)) prospect = Prospect::Stalled;
    if (is_in(timeout)) prospect = Prospect::Timeout;
    if (is_in(never)) prospect = Prospect::Never;
    prospects.of_node.push_back(is_involved ? prospect : Prospect::Uninvolved);
  }
  return prospects;
}

std::vector<Role> assign_roles(const Scene& scene, const WaitGraph& graph) {
  const Stuck stuck = reduce(graph, {.trust = Trust::Evidence});
  const std::vector<bool> holders = holders_of(graph, awaited_resources(graph, [&](ThreadIndex, const Wait& wait) {
                                                 return !wait.timed && stuck.resources[wait.resource];
                                               }));
  std::vector<Role> roles;
  roles.reserve(scene.threads.size());
  for (ThreadIndex thread = 0; thread < scene.threads.size(); ++thread) {
    if (stuck.threads[thread]) {
      roles.push_back(holders[thread] ? Role::Deadlocked : Role::Blocked);
    } else if (graph.active_wait(thread) != nullptr) {
      roles.push_back(Role::Waiting);
    } else {
      roles.push_back(scene.threads[thread].is_idle() ? Role::Idle : Role::Working);
    }
  }
  return roles;
}

}  // namespace dumpsleuth
