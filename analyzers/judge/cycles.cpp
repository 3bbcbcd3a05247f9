#include "analyzers/grouping.h"
#include "analyzers/judge/detectors.h"

// A circular wait, through any mix of resources.
namespace dumpsleuth {
namespace {

std::vector<Hop> hops_of(const NodeGraph& nodes, std::span<const Node> cycle) {
  std::vector<Hop> hops;
  for (std::size_t step = 0; step < cycle.size(); ++step) {
    if (nodes.is_thread(cycle[step])) {
      hops.push_back({cycle[step], nodes.resource_of(cycle[step + 1])});
    } else {
      hops.back().held_as = nodes.resource_of(cycle[step]);
    }
  }
  return hops;
}

// A timeout does not help a loop that waits for itself, and one that has not fired for long is as good as none.
bool is_beyond_timeouts(const Docket& docket, const Finding& finding) {
  const auto is_awaited_signal = [&](const Hop& hop) { return is_signal(docket.graph.resources[hop.resource].kind); };
  const auto is_for_pool = [&](const Hop& hop) { return docket.graph.resources[hop.resource].pool != nullptr; };
  const auto has_lasted = [&](const Hop& hop) {
    return docket.scene.threads[hop.thread].history.has_lasted(kHungSeconds);
  };
  if (std::ranges::any_of(finding.cycle, is_for_pool)) return false;
  const bool is_own_loop = finding.cycle.size() == 1 && is_awaited_signal(finding.cycle.front()) &&
                           docket.scene.threads[finding.cycle.front().thread].reading.loop == Loop::Events;
  return is_own_loop || std::ranges::all_of(finding.cycle, has_lasted);
}

// Threads that all wait with a timeout, seen once, and only guessed to wait for each other.
bool is_chance(const Docket& docket, const Finding& finding) {
  return finding.cycle.size() > 1 && std::ranges::all_of(finding.cycle, [&](const Hop& hop) {
           const Thread& thread = docket.scene.threads[hop.thread];
           const Resource& awaited = docket.graph.resources[hop.resource];
           return thread.reading.timed && !thread.history.lasts() && is_signal(awaited.kind) && awaited.is_guessed();
         });
}

Finding cycle_finding(const Docket& docket, const Part& part, Node start, const std::vector<bool>& cyclic) {
  const bool is_timed = part.prospect == Prospect::Timeout;
  Finding finding{.kind = is_timed ? FindingKind::TimedDeadlock : FindingKind::Deadlock,
                  .waiters = part.waiters,
                  .resources = part.resources,
                  .cycle = hops_of(docket.nodes, docket.nodes.short_cycle(start, cyclic))};
  for (const ResourceIndex index : part.resources) {
    const Resource& resource = docket.graph.resources[index];
    const bool is_root = cyclic[docket.nodes.node_of_resource(index)];
    if (is_root) finding.roots.push_back(index);
    if (is_root && !is_timed && resource.kind == ResourceKind::Carriers) finding.kind = FindingKind::PinnedCarriers;
    for (const Hold& hold : resource.holds) {
      // A guess about a resource off the cycle makes nobody a culprit.
      const bool counts = is_root || hold.basis != Basis::Guessed;
      if (counts && docket.prospects.of_node[hold.thread] == part.prospect) finding.culprits.push_back(hold.thread);
    }
  }
  sort_unique(finding.culprits);
  if (is_timed && is_beyond_timeouts(docket, finding)) finding.kind = FindingKind::Deadlock;
  return finding;
}

}  // namespace

void find_cycles(Docket& docket) {
  for (const Prospect prospect : {Prospect::Never, Prospect::Timeout}) {
    const std::vector<Part*> parts = docket.open_parts({prospect});
    if (parts.empty()) continue;
    std::vector<bool> chosen(docket.nodes.size());
    for (Node node = 0; node < chosen.size(); ++node) chosen[node] = docket.prospects.of_node[node] == prospect;
    const std::vector<bool> cyclic = docket.nodes.on_cycles(chosen);
    for (Part* part : parts) {
      const auto start = std::ranges::find_if(part->nodes, [&](Node node) { return cyclic[node]; });
      // A hook that waits with a time mostly does so in a loop, and the JVM gives it no deadline.
      const bool is_exiting = docket.scene.any(part->waiters, [](const Thread& t) { return t.reading.is_exiting; });
      if (start == part->nodes.end() || (is_exiting && prospect == Prospect::Timeout)) continue;
      Finding finding = cycle_finding(docket, *part, *start, cyclic);
      if (!is_chance(docket, finding)) docket.add(std::move(finding), part);
    }
  }
}

}  // namespace dumpsleuth
