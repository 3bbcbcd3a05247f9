#include "analyzers/model/verdict.h"

#include <algorithm>
#include <array>

#include "analyzers/model/words_of.h"

namespace dumpsleuth {
namespace {

struct KindTraits {
  FindingKind kind;
  std::string_view name;
  Verdict verdict;
};

constexpr auto kKindTraits = std::to_array<KindTraits>({
    {FindingKind::Deadlock, "deadlock", Verdict::Deadlock},
    {FindingKind::PinnedCarriers, "pinned-carriers", Verdict::Deadlock},
    {FindingKind::Memory, "memory", Verdict::Memory},
    {FindingKind::Leak, "leak", Verdict::Leak},
    {FindingKind::ThreadLeak, "thread-leak", Verdict::Leak},
    {FindingKind::Spin, "spin", Verdict::Spin},
    {FindingKind::StuckCreation, "stuck-creation", Verdict::Stall},
    {FindingKind::LostWakeup, "lost-wakeup", Verdict::Stall},
    {FindingKind::StoppedPool, "stopped-pool", Verdict::Stall},
    {FindingKind::StuckHolders, "stuck-holders", Verdict::Stall},
    {FindingKind::SilentPeer, "silent-peer", Verdict::Stall},
    {FindingKind::LostSignal, "lost-signal", Verdict::Stall},
    {FindingKind::UnansweredWait, "unanswered-wait", Verdict::Stall},
    {FindingKind::StuckShutdown, "stuck-shutdown", Verdict::Stall},
    {FindingKind::CannotExit, "cannot-exit", Verdict::Stall},
    {FindingKind::TimedDeadlock, "timed-deadlock", Verdict::Starvation},
    {FindingKind::Saturation, "saturation", Verdict::Starvation},
    {FindingKind::Contention, "contention", Verdict::Starvation},
    {FindingKind::UnexplainedWait, "unexplained-wait", Verdict::Inconclusive},
    {FindingKind::Suspect, "suspect", Verdict::Inconclusive},
});

const KindTraits& traits_of(FindingKind kind) { return *std::ranges::find(kKindTraits, kind, &KindTraits::kind); }

}  // namespace

std::string_view to_string(Verdict verdict) {
  return word_for(verdict, {"deadlock", "memory", "leak", "spin", "stall", "starvation", "inconclusive", "healthy"});
}

std::string_view to_string(Certainty certainty) { return word_for(certainty, {"proven", "likely"}); }
std::string_view to_string(Severity severity) { return word_for(severity, {"error", "warning"}); }
std::string_view to_string(FindingKind kind) { return traits_of(kind).name; }

std::optional<FindingKind> finding_kind_named(std::string_view word) {
  const auto* found = std::ranges::find(kKindTraits, word, &KindTraits::name);
  return found != kKindTraits.end() ? std::optional(found->kind) : std::nullopt;
}

Verdict verdict_of(FindingKind kind) { return traits_of(kind).verdict; }

}  // namespace dumpsleuth
