#include "analyzers/judge/same_hang.h"

#include <map>

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

void adopt_names(const Judgement& plain, Judgement& judgement) {
  std::unordered_map<const DumpedThread*, const Finding*> by_entry;
  for (const Finding& finding : plain.findings) {
    for (const auto* threads : {&finding.culprits, &finding.waiters}) {
      for (const ThreadIndex thread : *threads) by_entry.emplace(plain.scene().threads[thread].dumped, &finding);
    }
  }
  for (Finding& finding : judgement.findings) {
    // A culprit says more than any number of victims.
    std::map<const Finding*, std::pair<std::size_t, std::size_t>> shared;
    for (const auto* threads : {&finding.culprits, &finding.waiters}) {
      for (const ThreadIndex thread : *threads) {
        const auto found = by_entry.find(judgement.scene().threads[thread].dumped);
        if (found != by_entry.end())
          ++(threads == &finding.culprits ? shared[found->second].first : shared[found->second].second);
      }
    }
    if (shared.empty() || finding.kind == FindingKind::Memory) continue;
    const Finding& same = *std::ranges::max_element(shared, {}, [](const auto& entry) { return entry.second; })->first;
    finding.fingerprint = same.fingerprint;
    append(finding.aliases, same.aliases);
  }
}

}  // namespace

void name_as_one_dump_would(Judgement& judgement) {
  const Scene& scene = judgement.scene();
  if (!judgement.findings.empty() && scene.dump != nullptr && (scene.heap != nullptr || scene.looks > 1)) {
    adopt_names(judge({.series = {&scene.dump, 1}, .catalogue = scene.catalogue}), judgement);
  }
  for (Finding& finding : judgement.findings) {
    sort_unique(finding.aliases);
    std::erase(finding.aliases, finding.fingerprint);
  }
}

}  // namespace dumpsleuth
