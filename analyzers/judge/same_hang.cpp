#include "analyzers/judge/same_hang.h"

#include <map>

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

std::uint64_t key_of(const Thread& thread) { return reinterpret_cast<std::uintptr_t>(thread.dumped); }

}  // namespace

NamesOfOneDump::NamesOfOneDump(const ThreadDump& dump, const Catalogue& catalogue) : dump_(&dump) {
  Judgement plain = judge({.series = {&dump_, 1}, .catalogue = &catalogue});
  findings_ = std::move(plain.findings);
  by_entry_ = IdMap<const Finding*>(findings_.empty() ? 0 : dump.threads.size());
  for (const Finding& finding : findings_) {
    for (const auto* threads : {&finding.culprits, &finding.waiters}) {
      for (const ThreadIndex thread : *threads) by_entry_.add(key_of(plain.scene().threads[thread]), &finding);
    }
  }
}

void NamesOfOneDump::give_to(Judgement& judgement) const {
  for (Finding& finding : judgement.findings) {
    // A culprit says more than any number of victims.
    std::map<const Finding*, std::pair<std::size_t, std::size_t>> shared;
    for (const auto* threads : {&finding.culprits, &finding.waiters}) {
      for (const ThreadIndex thread : *threads) {
        const Finding* found = by_entry_.value_or(key_of(judgement.scene().threads[thread]), nullptr);
        if (found != nullptr) ++(threads == &finding.culprits ? shared[found].first : shared[found].second);
      }
    }
    if (shared.empty() || finding.kind == FindingKind::Memory) continue;
    const Finding& same = *std::ranges::max_element(shared, {}, [](const auto& entry) { return entry.second; })->first;
    finding.fingerprint = same.fingerprint;
    append(finding.aliases, same.aliases);
  }
}

void name_as_one_dump_would(Judgement& judgement, const std::optional<NamesOfOneDump>& ready) {
  const Scene& scene = judgement.scene();
  if (!judgement.findings.empty() && scene.dump != nullptr && (scene.heap != nullptr || scene.looks > 1)) {
    if (ready && ready->dump() == scene.dump) {
      ready->give_to(judgement);
    } else {
      NamesOfOneDump(*scene.dump, *scene.catalogue).give_to(judgement);
    }
  }
  for (Finding& finding : judgement.findings) {
    sort_unique(finding.aliases);
    std::erase(finding.aliases, finding.fingerprint);
  }
}

}  // namespace dumpsleuth
