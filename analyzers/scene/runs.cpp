#include "analyzers/scene/runs.h"

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/scene/dump_order.h"
#include "analyzers/scene/same_jvm.h"
#include "parsers/error.h"

namespace dumpsleuth {
namespace {

// The dumps of one JVM so far.
class Run {
 public:
  const Series& series() const { return series_; }

  void add(const ThreadDump& dump, JvmIdentity identity) {
    series_.push_back(&dump);
    latest_[dump.dialect] = std::move(identity);
  }

  // Dialects say different things of their JVM, so the latest dump of each is asked.
  Kinship kinship(const JvmIdentity& identity) const {
    Kinship best = Kinship::Unknown;
    for (const auto& [dialect, latest] : latest_) {
      const Kinship kinship = compare_jvms(latest, identity);
      if (kinship == Kinship::Different) return kinship;
      best = std::min(best, kinship);
    }
    return best;
  }

  bool can_go_on_with(const ThreadDump& dump, const JvmIdentity& identity) const {
    const ThreadDump& last = *series_.back();
    if (dump.is_selection && dump.dialect == last.dialect && dump.jvm != last.jvm) return false;
    const bool is_one_log = dump.file == last.file;
    if (is_one_log && !dump.source.empty() && !last.source.empty() && dump.source != last.source) return false;
    const Kinship kin = kinship(identity);
    // A log is written in order of time, so threads that have become younger are those of a restart.
    const bool goes_back = is_one_log && was_taken_before(identity, latest_.at(last.dialect));
    return kin == Kinship::Same || (kin == Kinship::Unknown && !goes_back);
  }

 private:
  Series series_;
  std::map<std::string_view, JvmIdentity> latest_;  // By dialect.
};

[[noreturn]] void refuse(std::string_view file, std::string_view other_file) {
  throw InputError(file, "is from a different JVM than " + std::string(other_file) +
                             " (their threads do not match); give files of one process, or use `dumpsleuth batch`");
}

std::vector<Run> find_runs(std::span<const ThreadDump> dumps) {
  // A log of restarts has as many runs as dumps, and only a recent one can go on, or that of the same source.
  constexpr std::size_t kOpenRuns = 8;
  std::vector<Run> runs;
  std::map<std::string_view, std::size_t> by_source;
  for (const ThreadDump& dump : dumps) {
    JvmIdentity identity = identity_of(dump);
    std::vector<std::size_t> open;
    if (by_source.contains(dump.source)) open.push_back(by_source[dump.source]);
    for (std::size_t age = 1; age <= std::min(runs.size(), kOpenRuns); ++age) open.push_back(runs.size() - age);
    const auto fit = std::find_if(open.begin(), open.end(),
                                  [&](std::size_t run) { return runs[run].can_go_on_with(dump, identity); });
    const std::size_t chosen = fit != open.end() ? *fit : runs.size();
    if (chosen == runs.size()) runs.emplace_back();
    runs[chosen].add(dump, std::move(identity));
    if (!dump.source.empty()) by_source[dump.source] = chosen;
  }
  return runs;
}

std::vector<Series> in_order(std::span<const Run> runs) {
  std::vector<Series> sorted;
  for (const Run& run : runs) put_in_order(sorted.emplace_back(run.series()));
  return sorted;
}

// Refuses a file that has no dump in the run.
void require_every_file_in(const Run& run, const Evidence& evidence, std::string_view other_file) {
  std::set<std::string_view> files;
  for (const ThreadDump* dump : run.series()) files.insert(dump->file);
  for (const ThreadDump& dump : evidence.dumps) {
    if (!files.contains(dump.file)) refuse(dump.file, other_file);
  }
}

// Makes the last run the latest that is surely the heap's, or else the latest that may be.
void put_heaps_run_last(std::vector<Run>& runs, const Heap& heap) {
  const JvmIdentity identity = identity_of(heap);
  for (const Kinship wanted : {Kinship::Same, Kinship::Unknown}) {
    const auto own =
        std::find_if(runs.rbegin(), runs.rend(), [&](auto& run) { return run.kinship(identity) == wanted; });
    if (own == runs.rend()) continue;
    std::rotate(runs.rbegin(), own, own + 1);
    return;
  }
  refuse(runs.front().series().front()->file, heap.source().file);
}

void require_one_jvm(std::span<const std::unique_ptr<Heap>> heaps) {
  for (std::size_t at = 1; at < heaps.size(); ++at) {
    if (compare_jvms(identity_of(*heaps[at - 1]), identity_of(*heaps[at])) == Kinship::Different) {
      refuse(heaps[at - 1]->source().file, heaps[at]->source().file);
    }
  }
}

}  // namespace

std::vector<Series> sort_into_runs(const Evidence& evidence) {
  require_one_jvm(evidence.heaps);
  if (evidence.dumps.empty()) return {{}};
  if (evidence.dumps.size() == 1 && evidence.latest_heap() == nullptr) return {{&evidence.dumps.front()}};

  std::vector<Run> runs = find_runs(evidence.dumps);
  if (const Heap* heap = evidence.latest_heap()) {
    put_heaps_run_last(runs, *heap);
    require_every_file_in(runs.back(), evidence, heap->source().file);
  } else {
    const auto shorter = [](const Run& a, const Run& b) { return a.series().size() < b.series().size(); };
    const auto spans_files = [](const Run& run) { return run.series().front()->file != run.series().back()->file; };
    auto widest = std::find_if(runs.begin(), runs.end(), spans_files);
    if (widest == runs.end()) widest = std::max_element(runs.begin(), runs.end(), shorter);
    require_every_file_in(*widest, evidence, widest->series().front()->file);
  }
  return in_order(runs);
}

std::vector<Series> split_into_runs(std::span<const ThreadDump> dumps) {
  if (dumps.size() == 1) return {{&dumps.front()}};
  return in_order(find_runs(dumps));
}

}  // namespace dumpsleuth
