#include "analyzers/judge/case.h"

#include <algorithm>
#include <set>

#include "analyzers/judge/causes.h"
#include "analyzers/judge/prospects.h"
#include "analyzers/model/pool.h"

namespace dumpsleuth {
namespace {

// Works from the worst prospect down. Each connected part either has a cause of its own, or waits behind a worse one.
class CaseFinder {
 public:
  CaseFinder(const Scene& scene, const WaitGraph& graph)
      : scene_(scene),
        graph_(graph),
        nodes_(graph),
        prospects_(assess_prospects(scene, graph, nodes_)),
        case_of_(nodes_.size()) {}

  std::vector<Case> find() {
    for (const Prospect prospect : {Prospect::Never, Prospect::Timeout, Prospect::Stalled, Prospect::Queued}) {
      std::vector<bool> chosen(nodes_.size());
      for (Node node = 0; node < nodes_.size(); ++node) chosen[node] = prospects_.of_node[node] == prospect;
      const std::vector<bool> cyclic = prospect <= Prospect::Timeout ? nodes_.on_cycles(chosen) : std::vector<bool>();
      for (const std::vector<Node>& part : nodes_.components(chosen)) add_part(part, prospect, cyclic);
    }
    for (ResourceIndex index = 0; index < graph_.resources.size(); ++index) add_early_signs(index);
    return std::move(cases_);
  }

 private:
  void add_members(std::span<const Node> part, Case& found) const {
    for (const Node node : part) {
      if (!nodes_.is_thread(node)) {
        found.resources.push_back(nodes_.resource_of(node));
      } else if (!prospects_.stalled[node]) {
        found.waiters.push_back(node);
      }
    }
  }

  void add_part(std::span<const Node> part, Prospect prospect, const std::vector<bool>& cyclic) {
    Case found;
    add_members(part, found);
    bool is_own_case = false;
    if (prospect <= Prospect::Timeout) {
      is_own_case =
          explain_by_cycle(part, prospect, cyclic, found) || (prospect == Prospect::Never && explain_by_loss(found));
    } else if (prospect == Prospect::Stalled) {
      std::vector<ThreadIndex> stalled;
      std::copy_if(part.begin(), part.end(), std::back_inserter(stalled),
                   [&](Node node) { return nodes_.is_thread(node) && prospects_.stalled[node]; });
      is_own_case = judge_stall(scene_, graph_, stalled, found);
    } else {
      is_own_case = judge_queue(scene_, graph_, found);
    }

    std::optional<std::size_t> owner;
    if (is_own_case) {
      owner = cases_.size();
      cases_.push_back(std::move(found));
    } else if (prospect != Prospect::Queued) {
      owner = case_ahead_of(part);
      if (owner) add_members(part, cases_[*owner]);
    }
    for (const Node node : part) case_of_[node] = owner;
  }

  std::optional<std::size_t> case_ahead_of(std::span<const Node> part) const {
    for (const Node node : part) {
      for (const Node next : nodes_.successors(node)) {
        if (case_of_[next]) return case_of_[next];
      }
    }
    return std::nullopt;
  }

  bool explain_by_cycle(std::span<const Node> part, Prospect prospect, const std::vector<bool>& cyclic,
                        Case& found) const {
    const auto start = std::find_if(part.begin(), part.end(), [&](Node node) { return cyclic[node]; });
    if (start == part.end()) return false;
    const bool is_timed = prospect == Prospect::Timeout;
    const std::vector<bool>& proven = is_timed ? prospects_.proven_but_for_timeout : prospects_.proven_never;
    found.kind = is_timed ? FindingKind::TimedDeadlock : FindingKind::Deadlock;
    found.is_proven = true;
    for (const Node node : part) {
      if (!cyclic[node]) continue;
      if (nodes_.is_thread(node)) {
        found.is_proven = found.is_proven && proven[node];
        continue;
      }
      found.roots.push_back(nodes_.resource_of(node));
      if (!is_timed && graph_.resources[found.roots.back()].kind == ResourceKind::Carriers) {
        found.kind = FindingKind::PinnedCarriers;
      }
    }

    std::set<ThreadIndex> holders;
    for (const ResourceIndex index : found.resources) {
      for (const Hold& hold : graph_.resources[index].holds) {
        if (prospects_.of_node[hold.thread] == prospect) holders.insert(hold.thread);
      }
    }
    found.culprits.assign(holders.begin(), holders.end());
    for (const Node node : nodes_.short_cycle(*start, cyclic)) {
      if (nodes_.is_thread(node)) {
        found.cycle.push_back({node, kNone, kNone});
        continue;
      }
      Hop& hop = found.cycle.back();
      hop.held_as = nodes_.resource_of(node);
      if (hop.resource == kNone) hop.resource = hop.held_as;
    }
    return true;
  }

  bool explain_by_loss(Case& found) {
    std::copy_if(found.resources.begin(), found.resources.end(), std::back_inserter(found.roots),
                 [&](ResourceIndex index) { return graph_.resources[index].lost > 0; });
    if (found.roots.empty()) {
      // Such as a pool of size 0.
      found.roots = found.resources;
      return !found.resources.empty();
    }
    found.kind = FindingKind::Leak;
    found.is_proven = std::all_of(found.roots.begin(), found.roots.end(),
                                  [&](ResourceIndex index) { return graph_.resources[index].doubts.empty(); });
    reported_losses_.insert(found.roots.begin(), found.roots.end());
    return true;
  }

  // Loans that are surely lost are a leak even while the pool still works, or hangs for another reason as well.
  void add_early_signs(ResourceIndex index) {
    const Resource& pool = graph_.resources[index];
    if (pool.pool == nullptr || pool.counts_elsewhere) return;
    const bool is_surely_lost = pool.lost > pool.maybe_kept;
    const bool matters = pool.doubts.empty() || !pool.waiters.empty();
    if (is_surely_lost && matters && !pool.is_guessed && !reported_losses_.contains(index)) {
      Case leak{.waiters = pool.waiters, .resources = {index}};
      explain_by_loss(leak);
      cases_.push_back(std::move(leak));
    }
    if (Case stall; pool.pool->waiters.empty() && judge_lone_creators(scene_, graph_, index, stall)) {
      cases_.push_back(std::move(stall));
    }
  }

  static constexpr ResourceIndex kNone = ~ResourceIndex{0};

  const Scene& scene_;
  const WaitGraph& graph_;
  NodeGraph nodes_;
  Prospects prospects_;
  std::vector<Case> cases_;
  std::vector<std::optional<std::size_t>> case_of_;
  std::set<ResourceIndex> reported_losses_;
};

}  // namespace

std::vector<Case> find_cases(const Scene& scene, const WaitGraph& graph) { return CaseFinder(scene, graph).find(); }

}  // namespace dumpsleuth
