#include "analyzers/judge/findings.h"

#include <tuple>

#include "analyzers/judge/fingerprint.h"
#include "analyzers/judge/narration.h"

namespace dumpsleuth {
namespace {

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// The same bug on a hundred pools is one finding.
std::vector<std::pair<std::string, Case>> merge_alike(const Scene& scene, const WaitGraph& graph,
                                                      std::vector<Case> cases) {
  std::vector<std::pair<std::string, Case>> merged;
  std::map<std::pair<std::string, bool>, std::size_t> places;
  for (Case& found : cases) {
    std::string fingerprint = fingerprint_of(scene, graph, found);
    const auto [place, is_new] = places.try_emplace({fingerprint, found.is_proven}, merged.size());
    if (is_new) {
      merged.emplace_back(std::move(fingerprint), std::move(found));
      continue;
    }
    Case& first = merged[place->second].second;
    append(first.culprits, found.culprits);
    append(first.waiters, found.waiters);
    append(first.resources, found.resources);
    append(first.roots, found.roots);
  }
  for (auto& [fingerprint, found] : merged) {
    for (auto* indexes : {&found.culprits, &found.waiters, &found.resources, &found.roots}) sort_unique(*indexes);
  }
  return merged;
}

std::vector<MissingEvidence> doubts_of(const WaitGraph& graph, const Case& found) {
  std::vector<MissingEvidence> doubts;
  for (const ResourceIndex index : found.roots) {
    const Resource& resource = graph.resources[index];
    append(doubts, resource.doubts);
    if (std::any_of(resource.holds.begin(), resource.holds.end(),
                    [](const Hold& hold) { return !hold.rivals.empty(); })) {
      doubts.push_back(
          {"Other threads can reach some of the loans too, and might return them.", std::string(kTakeThreadDumps)});
    }
  }
  return doubts;
}

void drop_repeats(std::vector<MissingEvidence>& missing) {
  constexpr std::size_t kMost = 4;
  std::vector<MissingEvidence> kept;
  for (MissingEvidence& item : missing) {
    const auto is_same = [&](const MissingEvidence& other) { return other.what == item.what; };
    if (kept.size() < kMost && std::none_of(kept.begin(), kept.end(), is_same)) kept.push_back(std::move(item));
  }
  missing = std::move(kept);
}

Finding describe_case(const Narration& story, std::string fingerprint) {
  const Case& found = story.found;
  Finding finding{.kind = found.kind,
                  .certainty = found.is_proven ? Certainty::Proven : Certainty::Likely,
                  .fingerprint = std::move(fingerprint),
                  .culprits = found.culprits,
                  .victims = story.victims(),
                  .resources = found.roots};
  std::set_difference(found.resources.begin(), found.resources.end(), found.roots.begin(), found.roots.end(),
                      std::back_inserter(finding.resources));
  if (!found.is_proven) finding.missing = doubts_of(story.graph, found);

  if (!found.cycle.empty()) {
    describe_cycle(story, finding);
  } else if (found.kind == FindingKind::Leak) {
    describe_leak(story, finding);
  } else if (verdict_of(found.kind) == Verdict::Stall) {
    describe_stall(story, finding);
  } else {
    describe_queue(story, finding);
  }
  if (!found.is_proven && finding.missing.empty()) {
    finding.missing.push_back({"Part of it rests on the look of the stacks.", story.scene.how_to_get(Need::Holders)});
  }
  drop_repeats(finding.missing);
  return finding;
}

}  // namespace

std::vector<Finding> explain(const Scene& scene, const WaitGraph& graph) {
  std::vector<Finding> findings;
  for (auto& [fingerprint, found] : merge_alike(scene, graph, find_cases(scene, graph))) {
    findings.push_back(describe_case({scene, graph, found}, std::move(fingerprint)));
  }

  const auto rank = [](const Finding& finding) {
    return std::tuple(verdict_of(finding.kind), severity_of(finding.kind), finding.certainty,
                      -std::ssize(finding.culprits) - std::ssize(finding.victims));
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return rank(a) < rank(b); });
  return findings;
}

}  // namespace dumpsleuth
