#include "analyzers/scene/runs.h"

#include <algorithm>
#include <set>

#include "analyzers/scene/same_jvm.h"
#include "parsers/error.h"

namespace dumpsleuth {
namespace {

struct Run {
  Series series;
  JvmIdentity identity;  // Of its latest dump.
};

[[noreturn]] void refuse(std::string_view file, std::string_view other_file) {
  throw InputError(file, "is from a different JVM than " + std::string(other_file) +
                             " (their threads do not match); give files of one process, or use `dumpsleuth batch`");
}

std::vector<Run> split_into_runs(const std::vector<ThreadDump>& dumps) {
  // A log of restarts has as many runs as dumps, and only a recent one can go on.
  constexpr std::ptrdiff_t kOpenRuns = 8;
  std::vector<Run> runs;
  for (const ThreadDump& dump : dumps) {
    JvmIdentity identity = identity_of(dump);
    const auto oldest = runs.rbegin() + std::min(std::ssize(runs), kOpenRuns);
    const auto run = std::find_if(runs.rbegin(), oldest, [&](const Run& known) {
      const ThreadDump& last = *known.series.back();
      const bool is_other_node = dump.is_selection && dump.dialect == last.dialect && dump.jvm != last.jvm;
      return !is_other_node && compare_jvms(identity, known.identity) != Kinship::Different;
    });
    Run& chosen = run != oldest ? *run : runs.emplace_back();
    chosen.series.push_back(&dump);
    chosen.identity = std::move(identity);
  }
  return runs;
}

// Only dumps of one dialect share a clock: jstack prints local time, Thread.dump_to_file UTC.
void sort_by_time(Series& series) {
  const auto is_comparable = [&](const ThreadDump* dump) {
    return dump->epoch_seconds && dump->dialect == series.front()->dialect;
  };
  if (!std::all_of(series.begin(), series.end(), is_comparable)) return;
  std::stable_sort(series.begin(), series.end(),
                   [](const ThreadDump* a, const ThreadDump* b) { return a->epoch_seconds < b->epoch_seconds; });
}

// Refuses a file that has no dump in the run.
void require_every_file_in(const Run& run, const Evidence& evidence, std::string_view other_file) {
  std::set<std::string_view> files;
  for (const ThreadDump* dump : run.series) files.insert(dump->file);
  for (const ThreadDump& dump : evidence.dumps) {
    if (!files.contains(dump.file)) refuse(dump.file, other_file);
  }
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

  std::vector<Run> runs = split_into_runs(evidence.dumps);
  if (evidence.latest_heap() != nullptr) {
    const JvmIdentity heap = identity_of(*evidence.latest_heap());
    std::erase_if(runs, [&](const Run& run) {
      // The latest dump may be of a kind that says less of its JVM than the first.
      return compare_jvms(run.identity, heap) == Kinship::Different ||
             (run.series.size() > 1 && compare_jvms(identity_of(*run.series.front()), heap) == Kinship::Different);
    });
    if (runs.empty()) refuse(evidence.dumps.front().file, evidence.latest_heap()->source().file);
    runs.erase(runs.begin(), runs.end() - 1);
    require_every_file_in(runs.front(), evidence, evidence.latest_heap()->source().file);
  } else {
    const auto shorter = [](const Run& a, const Run& b) { return a.series.size() < b.series.size(); };
    const auto spans_files = [](const Run& run) { return run.series.front()->file != run.series.back()->file; };
    auto widest = std::find_if(runs.begin(), runs.end(), spans_files);
    if (widest == runs.end()) widest = std::max_element(runs.begin(), runs.end(), shorter);
    require_every_file_in(*widest, evidence, widest->series.front()->file);
  }

  std::vector<Series> sorted;
  for (Run& run : runs) {
    sort_by_time(run.series);
    sorted.push_back(std::move(run.series));
  }
  return sorted;
}

}  // namespace dumpsleuth
