#include "src/capture/lookout.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "src/wording/report.h"

namespace dumpsleuth::capture {
namespace {

using Watched = Lookout::Watched;

constexpr Seconds kLookPatience(10);
constexpr std::size_t kDumpsKept = 4;
constexpr std::size_t kShortSeries = 3;
constexpr int kLooksSkippedAfterFailure = 3;

// No failure to look may harm the command.
template <typename Work>
bool attempt(Watched& jvm, const Work& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    jvm.problem = error.what();
    return false;
  }
}

bool add_dump(Watched& jvm) {
  jvm.series.keep_last(kDumpsKept - 1);
  jvm.has_heap = false;
  jvm.problem.clear();
  bool answered = false;
  attempt(jvm, [&] { answered = jvm.series.add_dump(true); });
  for (const std::string& problem : jvm.series.take_problems()) jvm.problem = problem;
  jvm.looks_to_skip = answered ? 0 : kLooksSkippedAfterFailure;
  return answered;
}

void add_heap(Watched& jvm) {
  jvm.has_heap = jvm.has_heap || attempt(jvm, [&] { jvm.series.add_heap({}, false); });
}

// Changes when other threads are held up, or for another cause.
std::string suspicion_of(const Series& series) {
  const Evidence evidence = series.evidence();
  const Report report = report_on(evidence);
  const int waiting = report.dumps.back().waiting;
  std::string suspicion = waiting > 0 ? std::to_string(waiting) : "";
  for (const ReportFinding& finding : report.findings) {
    suspicion += fmt::format("{} {} {};", finding.fingerprint, finding.culprits.size(), finding.victims.size());
  }
  return suspicion;
}

// A test may deadlock threads on purpose and end soon after, so one sighting is not enough. A deadlock of pools or
// futures is proven only by a heap, which is taken once for each suspicion that lasts.
bool has_lasting_deadlock(Watched& jvm) {
  const bool was_proven = std::exchange(jvm.was_proven, jvm.series.proves_deadlock());
  if (jvm.was_proven) return was_proven;
  const std::string before = std::exchange(jvm.suspicion, suspicion_of(jvm.series));
  if (before.empty() || before != jvm.suspicion || !jvm.unproven.insert(before).second) return false;
  add_heap(jvm);
  return jvm.series.proves_deadlock();
}

}  // namespace

bool Lookout::look(const std::vector<pid_t>& pids) {
  find_jvms(pids);
  bool is_deadlocked = false;
  for (Watched& jvm : watched_) {
    if (jvm.looks_to_skip > 0) {
      --jvm.looks_to_skip;
    } else if (add_dump(jvm)) {
      attempt(jvm, [&] { is_deadlocked = has_lasting_deadlock(jvm) || is_deadlocked; });
    }
  }
  return is_deadlocked;
}

void Lookout::forget() { watched_.clear(); }

bool Lookout::extend_series(const std::vector<pid_t>& pids) {
  find_jvms(pids);
  bool wants_more = false;
  for (Watched& jvm : watched_) {
    if (jvm.looks_to_skip == kLooksSkippedAfterFailure) continue;
    if (add_dump(jvm) && jvm.series.dumps() < kShortSeries) wants_more = true;
  }
  return wants_more;
}

void Lookout::take_heaps() {
  for (Watched& jvm : watched_) {
    if (jvm.series.dumps() > 0 && jvm.series.silence().empty()) add_heap(jvm);
  }
}

void Lookout::find_jvms(const std::vector<pid_t>& pids) {
  watched_.remove_if([](const Watched& jvm) { return !jvm.series.jvm().process().is_alive(); });
  for (const pid_t pid : pids) {
    const auto is_it = [&](const Watched& jvm) { return jvm.series.jvm().pid() == pid; };
    std::optional<Jvm> jvm = std::any_of(watched_.begin(), watched_.end(), is_it) ? std::nullopt : Jvm::in(pid);
    if (!jvm) continue;
    std::string name = jvm->name();
    watched_.push_back(
        {Series(std::move(*jvm), std::filesystem::path(folder_) / default_folder_name(pid), kLookPatience),
         std::move(name)});
  }
}

}  // namespace dumpsleuth::capture
