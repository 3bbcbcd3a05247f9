#include "analyzers/analyze.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "analyzers/conclusion.h"
#include "analyzers/scene/runs.h"
#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

// Lower is worse.
auto gravity(const Report& report) {
  const bool has_error = !report.findings.empty() && severity_of(report.findings.front().kind) == Severity::Error;
  return std::tuple(!has_error, report.verdict, report.certainty);
}

Report analyze_run(const Series& series, const Heap* heap) {
  const Investigation investigation(series, heap, heap);
  Report report = conclude(investigation);
  const Scene& scene = investigation.scene;
  if (heap == nullptr || scene.dump == nullptr) return report;
  const auto is_in_dump = [](const Thread& thread) { return thread.dumped != nullptr && !thread.moved; };
  const bool agrees =
      std::count_if(scene.threads.begin(), scene.threads.end(), is_in_dump) >= std::ssize(scene.dump->threads);
  const bool is_damaged = !heap->source().losses.empty();
  if (agrees && !is_damaged) return report;

  // A heap that is damaged, or from before the hang or after it, must not hide what the thread dump shows.
  Report of_dumps = conclude(Investigation(series, nullptr, nullptr));
  const bool is_proven = of_dumps.certainty == Certainty::Proven && gravity(of_dumps) < gravity(report);
  const auto is_missed = [&](const Finding& finding) {
    return is_damaged || of_dumps.resources[finding.resources.front()].kind == ResourceKind::Pool;
  };
  const bool shows_more =
      report.findings.empty() && std::any_of(of_dumps.findings.begin(), of_dumps.findings.end(), is_missed);
  if (!is_proven && !shows_more) return report;
  of_dumps.notes.push_back(fmt::format("The heap {} and does not show this, so it was not used.",
                                       is_damaged ? "is damaged" : "was taken at another moment"));
  return of_dumps;
}

DumpSummary summarize_dump(const ThreadDump& dump, const ThreadDump& first, StackReader& reader) {
  DumpSummary summary{.file = dump.file,
                      .dialect = dump.dialect,
                      .time = dump.time,
                      .java_threads = static_cast<int>(dump.threads.size()),
                      .jvm_reported_deadlocked = dump.jvm_reported_deadlocked,
                      .unread_lines = dump.unread_lines};
  if (dump.epoch_seconds && first.epoch_seconds && dump.dialect == first.dialect) {
    summary.seconds_after_first = *dump.epoch_seconds - *first.epoch_seconds;
  }
  for (const DumpedThread& thread : dump.threads) {
    const StackReading& reading = reader.read(thread.stack, thread.state);
    const bool is_at_work = reading.activity == Activity::Running || reading.activity == Activity::Sleeping ||
                            reading.activity == Activity::Network;
    if (reading.is_idle()) {
      ++summary.idle;
    } else {
      ++(is_at_work ? summary.working : summary.waiting);
    }
  }
  return summary;
}

void describe_files(const Evidence& evidence, Report& report) {
  StackReader reader;
  std::uint64_t unread = 0;
  const ThreadDump* first_unread = nullptr;
  const ThreadDump* cut = nullptr;
  for (const ThreadDump& dump : evidence.dumps) {
    report.dumps.push_back(summarize_dump(dump, evidence.dumps.front(), reader));
    if (dump.is_cut) cut = &dump;
    if (dump.unread_lines > 0 && first_unread == nullptr) first_unread = &dump;
    unread += dump.unread_lines;
  }
  if (cut != nullptr) {
    report.notes.push_back(fmt::format("The thread dump in {} is cut short after {}; any others are lost.", cut->file,
                                       counted(cut->threads.size(), "thread")));
  }
  if (first_unread != nullptr) {
    report.notes.push_back(fmt::format("{} inside the thread dumps could not be read, the first at {}:{}.",
                                       counted(unread, "line"), first_unread->file, first_unread->first_unread_line));
  }
  if (evidence.latest_heap() != nullptr) {
    report.heap = evidence.latest_heap()->source();
    report.notes.insert(report.notes.end(), report.heap->losses.begin(), report.heap->losses.end());
  }
  report.notes.insert(report.notes.end(), evidence.notes.begin(), evidence.notes.end());
}

}  // namespace

Report analyze(const Evidence& evidence) {
  const std::vector<Series> runs = sort_into_runs(evidence);
  Report report = analyze_run(runs.back(), evidence.latest_heap());
  for (auto run = runs.rbegin() + 1; run != runs.rend(); ++run) {
    Report earlier = analyze_run(*run, nullptr);
    if (gravity(earlier) < gravity(report)) report = std::move(earlier);
  }
  if (runs.size() > 1) {
    report.notes.push_back(fmt::format("The dumps are from {} JVMs; this is the one that is worst off.", runs.size()));
  }
  describe_files(evidence, report);
  return report;
}

}  // namespace dumpsleuth
