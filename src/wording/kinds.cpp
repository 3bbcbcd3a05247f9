#include "src/wording/kinds.h"

#include <array>

#include "src/wording/gaps.h"

namespace dumpsleuth {
namespace {

struct KindWording {
  FindingKind kind;
  std::string_view noun;
  void (*describe)(const Narration& story, ReportFinding& finding);
};

constexpr auto kKindWordings = std::to_array<KindWording>({
    {FindingKind::Deadlock, "deadlock", describe_cycle},
    {FindingKind::PinnedCarriers, "deadlock of pinned carriers", describe_cycle},
    {FindingKind::Memory, "shortage of memory", describe_memory},
    {FindingKind::Leak, "leak", describe_leak},
    {FindingKind::ThreadLeak, "leak of threads", describe_thread_leak},
    {FindingKind::Spin, "spin", describe_spin},
    {FindingKind::StuckCreation, "stuck creation", describe_stuck_creation},
    {FindingKind::LostWakeup, "lost wake-up", describe_lost_wakeup},
    {FindingKind::StoppedPool, "stopped pool", describe_stopped_pool},
    {FindingKind::StuckHolders, "stall of holders", describe_outside},
    {FindingKind::SilentPeer, "wait for a silent peer", describe_outside},
    {FindingKind::LostSignal, "lost signal", describe_unanswered},
    {FindingKind::UnansweredWait, "unanswered wait", describe_unanswered},
    {FindingKind::StuckShutdown, "stuck shutdown", describe_stuck_shutdown},
    {FindingKind::CannotExit, "failure to exit", describe_cannot_exit},
    {FindingKind::TimedDeadlock, "timed deadlock", describe_cycle},
    {FindingKind::Saturation, "saturation", describe_queue},
    {FindingKind::Contention, "contention", describe_queue},
    {FindingKind::UnexplainedWait, "unexplained wait", describe_unexplained},
    {FindingKind::Suspect, "suspect", describe_suspect},
});

const KindWording& wording_of(FindingKind kind) { return *std::ranges::find(kKindWordings, kind, &KindWording::kind); }

}  // namespace

std::string_view noun_of(FindingKind kind) { return wording_of(kind).noun; }

ReportFinding describe(const Narration& story) {
  const Finding& found = story.found;
  ReportFinding finding{.kind = found.kind,
                        .severity = found.severity,
                        .certainty = found.certainty(),
                        .fingerprint = found.fingerprint,
                        .aliases = found.aliases,
                        .culprits = found.culprits,
                        .victims = story.victims(),
                        .resources = found.roots,
                        .missing = word_gaps(story.scene, *found.gaps)};
  std::ranges::set_difference(found.resources, found.roots, std::back_inserter(finding.resources));
  wording_of(found.kind).describe(story, finding);
  const auto assumes = [&](ResourceIndex index) { return story.graph.resources[index].assumes_no_other_waker; };
  if (finding.certainty == Certainty::Proven && std::ranges::any_of(found.roots, assumes)) {
    finding.evidence.push_back(
        {"Assumed",
         "This summary does not list what else refers to the futures, so it is taken that no timer completes them."});
  }
  const auto assumes_no_upkeep = [&](ResourceIndex index) {
    const Pool* pool = story.graph.resources[index].pool;
    return pool != nullptr && pool->upkeep_unstated;
  };
  if (finding.certainty == Certainty::Proven && found.kind != FindingKind::Leak &&
      std::ranges::any_of(found.roots, assumes_no_upkeep)) {
    finding.evidence.push_back({"Assumed",
                                "The evidence does not state that the pool takes back abandoned loans or refills "
                                "itself, so it is taken that it does neither."});
  }
  return finding;
}

}  // namespace dumpsleuth
