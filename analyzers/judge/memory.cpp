#include "analyzers/judge/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/grouping.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/judge/certainty.h"
#include "analyzers/judge/fingerprint.h"

namespace dumpsleuth {
namespace {

using Shortage = MemoryTrouble::Kind;

std::vector<ThreadIndex> memory_culprits(const Scene& scene, const WaitGraph& graph, const MemoryTrouble& trouble) {
  std::vector<ThreadIndex> culprits;
  for (const MemoryThread& wanted : trouble.culprits) {
    const auto found = std::ranges::find_if(scene.threads, [&](const Thread& thread) {
      if (wanted.object != 0 && thread.object) return thread.object.id() == wanted.object;
      return wanted.id && thread.id ? wanted.id == thread.id : wanted.name == thread.name;
    });
    if (found != scene.threads.end()) culprits.push_back(found - scene.threads.begin());
  }
  // Whoever keeps the finalizer waiting.
  const Wait* wait =
      trouble.kind == Shortage::Finalizer && !culprits.empty() ? graph.active_wait(culprits[0]) : nullptr;
  for (const Hold& hold :
       wait != nullptr ? std::span(graph.resources[wait->resource].holds) : std::span<const Hold>()) {
    if (hold.basis != Basis::Guessed) culprits.push_back(hold.thread);
  }
  sort_unique(culprits);
  return culprits;
}

// A heap shows who keeps memory, but not that nothing would ever have freed it.
Gap memory_gap(const MemoryDiagnosis& memory) {
  const MemoryTrouble& trouble = *memory.trouble;
  if (trouble.kind == Shortage::NativeThreads) return Gap::NativeLimitUnknown;
  if (!memory.account) return Gap::MemoryNeedsHeap;
  switch (trouble.kind) {
    case Shortage::LargeAllocation:
      return Gap::RequestedSizeUnknown;
    case Shortage::Finalizer:
      return Gap::TooBrief;
    case Shortage::PastError:
      return Gap::ErrorIsPast;
    case Shortage::ClassLoaders:
      return trouble.owner ? Gap::OtherPins : Gap::GrowthUnseen;
    default:
      return trouble.growth ? Gap::GrowthMayEnd : Gap::GrowthUnseen;
  }
}

// By the owner alone, so that its growth on one host and its OutOfMemoryError on another are one bug.
std::string memory_fingerprint(const Scene& scene, const MemoryTrouble& trouble,
                               std::span<const ThreadIndex> culprits) {
  if (trouble.owner) {
    const Keeper& keeper = trouble.owner->keeper;
    return fingerprint_from("v2", fmt::format("memory\n{} {}", without_generated_parts(keeper.class_name),
                                              without_generated_parts(keeper.member)));
  }
  const FrameRef site = culprits.empty() ? FrameRef() : scene.threads[culprits.front()].place;
  return fingerprint_from(
      "v2", fmt::format("memory {}\n{}", static_cast<int>(trouble.kind), site ? stable_method_name(*site) : ""));
}

// A queue fills because its consumers hang. Otherwise a JVM that is short of memory makes any thread look stuck.
bool comes_before_memory(const Finding& finding, const MemoryTrouble& trouble) {
  const bool is_error = finding.severity == Severity::Error;
  if (!trouble.is_error) return is_error || trouble.kind == Shortage::PastError;
  if (!is_error) return false;
  if (trouble.kind == Shortage::NativeThreads) return finding.kind == FindingKind::ThreadLeak;
  const Verdict verdict = verdict_of(finding.kind);
  if (verdict == Verdict::Deadlock && finding.certainty() == Certainty::Proven) return true;
  if (trouble.kind == Shortage::ClassLoaders && !trouble.has_run_out) return true;
  const auto use = trouble.owner ? trouble.owner->use : MemoryOwner::Use::Collection;
  const bool is_backlog = use == MemoryOwner::Use::Tasks || use == MemoryOwner::Use::Queue;
  return is_backlog && verdict != Verdict::Inconclusive && finding.kind != FindingKind::ThreadLeak;
}

}  // namespace

std::shared_ptr<const MemoryDiagnosis> judge_memory(const MemoryEvidence& evidence, Judgement& judgement) {
  auto memory = std::make_shared<const MemoryDiagnosis>(diagnose_memory(evidence, !judgement.has_error()));
  if (!memory->trouble) return memory;
  const MemoryTrouble& trouble = *memory->trouble;
  Finding finding{.kind = FindingKind::Memory,
                  .severity = trouble.is_error ? Severity::Error : Severity::Warning,
                  .culprits = memory_culprits(judgement.scene(), judgement.graph(), trouble),
                  .memory = memory,
                  .doubts = {memory_gap(*memory)}};
  finding.fingerprint = memory_fingerprint(judgement.scene(), trouble, finding.culprits);
  weigh_certainty(judgement.scene(), judgement.graph(), {&finding, 1});

  std::vector<Finding>& findings = judgement.findings;
  const auto place =
      std::ranges::find_if(findings, [&](const Finding& other) { return !comes_before_memory(other, trouble); });
  if (place == findings.begin()) {
    judgement.verdict = Verdict::Memory;
    judgement.certainty = finding.certainty();
  }
  findings.insert(place, std::move(finding));
  // Errors stay ahead of warnings.
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return memory;
}

}  // namespace dumpsleuth
