#include "analyzers/analyze.h"

#include <algorithm>
#include <tuple>

#include "analyzers/judge/memory.h"
#include "analyzers/judge/same_hang.h"
#include "analyzers/scene/moments.h"
#include "analyzers/scene/runs.h"
#include "analyzers/scene/stack_reader.h"
#include "parsers/parallel.h"

// More evidence never makes the answer worse: each moment that the captures show is judged, and the worst is kept.
namespace dumpsleuth {
namespace {

// Lower is worse.
auto gravity(const Judgement& judgement) {
  return std::tuple(!judgement.has_error(), judgement.verdict == Verdict::Healthy, judgement.findings.empty(),
                    judgement.verdict == Verdict::Inconclusive, judgement.certainty, judgement.verdict);
}

// What a later capture cannot take back: it was shown for good, or by more than one dump.
bool stands_for_good(const Judgement& judgement) {
  if (!judgement.has_error()) return false;
  const Finding& finding = judgement.findings.front();
  const auto has_lasted = [](const Thread& thread) {
    return thread.history.lasts() || thread.history.motion == Motion::Burns;
  };
  return judgement.certainty == Certainty::Proven || judgement.scene().any(finding.culprits, has_lasted) ||
         judgement.scene().any(finding.waiters, has_lasted);
}

Analysis analyze_dumps(Captures captures) {
  Analysis latest{judge(captures)};
  if (latest.has_error()) return latest;
  const std::span<const ThreadDump* const> whole = captures.series;
  const std::size_t end = end_of_worst_stretch(whole, *captures.catalogue);
  if (end == whole.size()) return latest;
  captures.series = whole.first(end);
  Analysis earlier{judge(captures)};
  earlier.clear_again = whole[end];
  return stands_for_good(earlier) ? std::move(earlier) : std::move(latest);
}

// Whether the heap finds the threads of the dumps' first finding where the dumps left them.
bool is_of_same_moment(const Analysis& of_dumps, const Scene& with_heap) {
  if (of_dumps.clear_again != nullptr) return false;
  std::unordered_map<const DumpedThread*, const Thread*> by_entry;
  for (const Thread& thread : with_heap.threads) by_entry.emplace(thread.dumped, &thread);
  const auto has_stayed = [&](const Thread& thread) {
    const auto found = by_entry.find(thread.dumped);
    return found != by_entry.end() && !found->second->moved;
  };
  const Finding& finding = of_dumps.findings.front();
  return of_dumps.scene().all(finding.culprits.empty() ? finding.waiters : finding.culprits, has_stayed);
}

// Whether it only suspects, or takes threads to be served on an inference, with nobody who has the signal in hand.
bool is_in_doubt(const Judgement& judgement) {
  const auto is_in_hand = [&](ResourceIndex index) {
    const Resource& resource = judgement.graph().resources[index];
    return is_signal(resource.kind) && !resource.is_guessed() && !resource.holds.empty() &&
           !resource.holds.front().serves;
  };
  return std::ranges::any_of(judgement.findings, [&](const Finding& finding) {
    return (judgement.verdict == Verdict::Inconclusive || finding.gaps->contains(Gap::WakerInferred) ||
            finding.gaps->contains(Gap::PoolReadByShape)) &&
           std::ranges::none_of(finding.resources, is_in_hand);
  });
}

Analysis analyze_with_heap(const Captures& of_dumps_alone, const Heap& heap) {
  Captures captures = of_dumps_alone;
  captures.heap = captures.sieve = &heap;
  Analysis with_heap{judge(captures)};
  const bool is_damaged = !heap.source().losses.empty();
  if (captures.series.empty() || (with_heap.has_error() && with_heap.certainty == Certainty::Proven)) return with_heap;

  Analysis of_dumps = analyze_dumps(of_dumps_alone);
  if (of_dumps.findings.empty() || gravity(with_heap) <= gravity(of_dumps)) return with_heap;
  const bool is_proven = of_dumps.has_error() && of_dumps.certainty == Certainty::Proven;
  // A heap of the same moment knows better than a guess. One of another clears a thread only by showing it move, later.
  const bool knows_better = with_heap.has_error() || !stands_for_good(of_dumps) || !is_in_doubt(with_heap);
  const bool clears = (knows_better && is_of_same_moment(of_dumps, with_heap.scene())) ||
                      (!stands_for_good(of_dumps) && is_taken_after(heap, *captures.series.back()));
  if (clears && !is_proven && !is_damaged) return with_heap;
  of_dumps.unused_heap = &heap;
  return of_dumps;
}

Analysis analyze_moments(const Captures& captures, std::span<const std::unique_ptr<Heap>> heaps) {
  if (heaps.empty()) return analyze_dumps(captures);
  Analysis worst = analyze_with_heap(captures, *heaps.back());
  for (auto heap = heaps.rbegin() + 1; heap != heaps.rend(); ++heap) {
    Analysis earlier = analyze_with_heap(captures, **heap);
    if (earlier.has_error() && gravity(earlier) < gravity(worst)) worst = std::move(earlier);
  }
  return worst;
}

Analysis analyze_run(const Series& series, std::span<const std::unique_ptr<Heap>> heaps, const Evidence& evidence,
                     const Catalogue& catalogue) {
  Analysis analysis = analyze_moments({.series = series, .samples = evidence.samples, .catalogue = &catalogue}, heaps);
  std::vector<const Heap*> all_heaps;
  for (const auto& heap : heaps) all_heaps.push_back(heap.get());
  analysis.memory = judge_memory({series, all_heaps, evidence.samples}, analysis);
  return analysis;
}

Census census_of(const ThreadDump& dump, StackReader& reader) {
  Census census{&dump};
  const std::vector<StackReading> readings = reader.read(dump);
  for (const StackReading& reading : std::span(readings).first(dump.threads.size())) {
    const Disposition disposition = reading.disposition();
    const bool is_at_work = disposition == Disposition::Working || disposition == Disposition::Outside;
    ++(disposition == Disposition::Idle ? census.idle : is_at_work ? census.working : census.waiting);
  }
  return census;
}

std::vector<Census> timeline_of(std::span<const Series> runs, const Catalogue& catalogue) {
  std::vector<Census> timeline;
  StackReader reader(catalogue);
  for (const Series& run : runs) {
    for (const ThreadDump* dump : run) timeline.push_back(census_of(*dump, reader));
  }
  return timeline;
}

Analysis analyze_runs(std::span<const Series> runs, const Evidence& evidence, const Catalogue& catalogue) {
  Analysis worst = analyze_run(runs.back(), evidence.heaps, evidence, catalogue);
  for (auto run = runs.rbegin() + 1; run != runs.rend(); ++run) {
    Analysis other = analyze_run(*run, {}, evidence, catalogue);
    if (gravity(other) < gravity(worst)) worst = std::move(other);
  }
  return worst;
}

}  // namespace

Analysis analyze(const Evidence& evidence, const Catalogue& catalogue) {
  const std::vector<Series> runs = sort_into_runs(evidence);
  Analysis analysis;
  std::vector<Census> timeline;
  std::optional<NamesOfOneDump> names;
  if (evidence.heaps.empty() || runs.back().empty()) {
    analysis = analyze_runs(runs, evidence, catalogue);
    timeline = timeline_of(runs, catalogue);
  } else {
    side_by_side([&] { analysis = analyze_runs(runs, evidence, catalogue); },
                 [&] {
                   names.emplace(*main_dump(runs.back()), catalogue);
                   timeline = timeline_of(runs, catalogue);
                 });
  }
  name_as_one_dump_would(analysis, names);
  analysis.jvms = runs.size();
  analysis.timeline = std::move(timeline);
  return analysis;
}

}  // namespace dumpsleuth
