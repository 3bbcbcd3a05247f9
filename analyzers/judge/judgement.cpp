#include "analyzers/judge/judgement.h"

#include <map>

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/judge/certainty.h"
#include "analyzers/judge/detectors.h"
#include "analyzers/judge/fingerprint.h"
#include "analyzers/judge/lingering_threads.h"
#include "analyzers/scene/application.h"

namespace dumpsleuth {
namespace {

void tidy(Finding& finding) {
  for (auto* indexes : {&finding.culprits, &finding.waiters, &finding.resources, &finding.roots}) sort_unique(*indexes);
}

// The same bug on a hundred pools is one finding.
std::vector<Finding> merge_alike(std::vector<Finding> findings) {
  std::vector<Finding> merged;
  std::map<std::tuple<std::string, FindingKind, Severity, Certainty>, std::size_t> places;
  for (Finding& finding : findings) {
    const auto [place, is_new] =
        places.try_emplace({finding.fingerprint, finding.kind, finding.severity, finding.certainty()}, merged.size());
    if (is_new) {
      merged.push_back(std::move(finding));
      continue;
    }
    Finding& first = merged[place->second];
    for (const auto list : {&Finding::culprits, &Finding::waiters, &Finding::resources, &Finding::roots})
      append(first.*list, finding.*list);
    append(first.aliases, finding.aliases);
    first.gaps->merge(*finding.gaps);
  }
  std::ranges::for_each(merged, tidy);
  return merged;
}

// Suspects rank by what stands behind them.
std::ptrdiff_t weight_of(const Scene& scene, const Finding& finding) {
  constexpr std::ptrdiff_t kLoopWeight = 1000;
  std::ptrdiff_t weight = 0;
  for (const auto* threads : {&finding.culprits, &finding.waiters}) {
    for (const ThreadIndex index : *threads) {
      const Thread& thread = scene.threads[index];
      weight += (thread.in_application ? 4 : 1) + (thread.history.lasts() ? 2 : 0);
      if (thread.reading.loop != Loop::None && threads == &finding.culprits) weight += kLoopWeight;
    }
  }
  return weight;
}

void rank(const Scene& scene, std::vector<Finding>& findings) {
  const auto rank_of = [&](const Finding& finding) {
    // A cycle that a timeout breaks is a cause, and what stalls beside it seldom is.
    const Verdict verdict = finding.kind == FindingKind::TimedDeadlock ? Verdict::Leak : verdict_of(finding.kind);
    const bool is_of_waits = verdict == Verdict::Starvation || verdict == Verdict::Inconclusive;
    const bool is_ranked_by_weight = finding.severity == Severity::Warning && is_of_waits;
    return std::tuple(finding.severity, is_ranked_by_weight ? Verdict::Starvation : verdict,
                      finding.kind == FindingKind::Suspect &&
                          !scene.any(finding.culprits, [](const Thread& t) { return t.reading.loop != Loop::None; }),
                      finding.kind == FindingKind::TimedDeadlock, finding.certainty(), -weight_of(scene, finding));
  };
  std::vector<std::pair<decltype(rank_of(findings.front())), std::size_t>> order;
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.emplace_back(rank_of(finding), order.size());
  std::ranges::sort(order);
  std::vector<Finding> ranked;
  ranked.reserve(findings.size());
  for (const auto& entry : order) ranked.push_back(std::move(findings[entry.second]));
  findings = std::move(ranked);
}

Unseen what_is_unseen(const Scene& scene) {
  if (!scene.shows_every_thread()) {
    if (scene.is_damaged()) return Unseen::LostEvidence;
    return scene.dump == nullptr ? Unseen::NoThreads : Unseen::SomeThreads;
  }
  if (scene.went_silent) return Unseen::LaterMoments;
  const auto may_await_class = [](const Thread& t) { return !t.stack.empty() && t.stack.front().method == "<clinit>"; };
  if (!scene.dump_is_whole() && std::ranges::any_of(scene.threads, may_await_class)) return Unseen::ClassInitialisation;
  return scene.hides_virtual_threads ? Unseen::VirtualThreads : Unseen::Nothing;
}

// A thread that is at work may never be done, which only more dumps would show.
bool is_health_proven(const Scene& scene) {
  const auto is_shown_well = [](const Thread& thread) {
    // Only names say that the application's call into a library is meant to wait.
    const bool listens_by_name = thread.reading.reason == Reason::ReadsMessages && thread.in_application &&
                                 !client_frames(thread).empty() && !thread.history.is_active;
    // A library may have other tasks queued for the thread that it has lent to this loop.
    const bool keeps_lent_thread = thread.reading.reason == Reason::OwnLoop && thread.in_application &&
                                   party_of_foot(thread.stack) != party_of(thread.place->class_name);
    return (thread.is_idle() && !listens_by_name && !keeps_lent_thread) || thread.history.has_moved() || thread.moved;
  };
  return scene.heap_is_whole() && scene.dump_is_whole() && std::ranges::all_of(scene.threads, is_shown_well) &&
         lingering_threads(scene).empty();
}

}  // namespace

Judgement judge(const Captures& captures) {
  Judgement judgement{.investigation = std::make_unique<Investigation>(captures)};
  const Scene& scene = judgement.scene();
  Docket docket(*judgement.investigation);
#define DUMPSLEUTH_DETECTOR(name) name(docket);
#include "analyzers/judge/detectors.def"
#undef DUMPSLEUTH_DETECTOR

  std::vector<Finding> findings = docket.take_findings();
  std::ranges::for_each(findings, tidy);
  weigh_certainty(scene, docket.graph, findings);
  for (Finding& finding : findings) {
    finding.aliases = fingerprints_of(scene, docket.graph, finding);
    finding.fingerprint = finding.aliases.front();
    append(finding.aliases, former_fingerprints(scene, docket.graph, finding));
  }
  judgement.findings = merge_alike(std::move(findings));
  rank(scene, judgement.findings);

  judgement.unseen = what_is_unseen(scene);
  if (!judgement.findings.empty()) {
    judgement.verdict = verdict_of(judgement.findings.front().kind);
    // A stall is a hang, and here the hang itself is in doubt.
    if (judgement.verdict == Verdict::Stall && !judgement.has_error()) judgement.verdict = Verdict::Inconclusive;
    judgement.certainty = judgement.findings.front().certainty();
  } else if (judgement.unseen == Unseen::Nothing) {
    judgement.verdict = Verdict::Healthy;
    judgement.certainty = is_health_proven(scene) ? Certainty::Proven : Certainty::Likely;
  }
  return judgement;
}

}  // namespace dumpsleuth
