#include "analyzers/judge/certainty.h"

#include "analyzers/graph/reduction.h"

namespace dumpsleuth {
namespace {

void add_gaps_of(const Resource& resource, Gaps& gaps) {
  gaps.insert(resource.gaps.begin(), resource.gaps.end());
  if (resource.is_guessed()) gaps.insert(Gap::RestsOnGuess);
  if (std::ranges::any_of(resource.holds, [](const Hold& hold) { return !hold.rivals.empty(); }))
    gaps.insert(Gap::LoanHasRivals);
}

void add_gaps_of_time(const Scene& scene, const Finding& finding, Gaps& gaps) {
  if (finding.sign == Sign::None) return;
  const std::span<const ThreadIndex> stuck = finding.culprits.empty() ? finding.waiters : finding.culprits;
  if (!scene.any(stuck, [](const Thread& t) { return t.history.has_lasted(kHungSeconds); })) gaps.insert(Gap::TooBrief);
  // CPU times that have risen a little would not be bettered by more of them.
  const auto lacks_counter = [](const Thread& t) {
    return t.history.motion == Motion::Stays && !t.reading.polls && !(t.history.cpu_share > 0.0);
  };
  if (scene.all(stuck, lacks_counter)) gaps.insert(Gap::SameCallUnconfirmed);
}

// The reduction again, with everything that is in doubt set free.
class CycleProof {
 public:
  explicit CycleProof(const WaitGraph& graph)
      : never_(reduce(graph, {.trust = Trust::Proof})),
        but_for_timeout_(reduce(graph, {.trust = Trust::Proof, .timeouts_fire = false, .halted = never_.threads})) {}

  bool holds_for(const Finding& finding) const {
    const Stuck& stuck = finding.kind == FindingKind::TimedDeadlock ? but_for_timeout_ : never_;
    return std::ranges::all_of(finding.roots, [&](ResourceIndex root) { return stuck.resources[root]; });
  }

 private:
  Stuck never_;
  Stuck but_for_timeout_;
};

}  // namespace

void weigh_certainty(const Scene& scene, const WaitGraph& graph, std::span<Finding> findings) {
  std::optional<CycleProof> proof;
  for (Finding& finding : findings) {
    Gaps gaps = finding.doubts;
    if (!finding.cycle.empty() && !proof) proof.emplace(graph);
    // A cycle may hold whichever of two rivals has a loan.
    if (finding.cycle.empty() || !proof->holds_for(finding)) {
      for (const ResourceIndex root : finding.roots) add_gaps_of(graph.resources[root], gaps);
      add_gaps_of_time(scene, finding, gaps);
      const bool rests_on_edges =
          !finding.roots.empty() && finding.cycle.empty() && verdict_of(finding.kind) != Verdict::Inconclusive;
      if (gaps.empty() && !rests_on_edges) gaps.insert(Gap::RestsOnGuess);
    }
    finding.gaps = std::move(gaps);
  }
}

}  // namespace dumpsleuth
