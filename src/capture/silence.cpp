#include "src/capture/silence.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/output/escape.h"

namespace dumpsleuth::capture {
namespace {

// On a crowded machine, a thread that never rests may get little.
constexpr double kBusyPercent = 2;

double paused_seconds(const CollectorCounters& counters) {
  return counters.young_seconds + counters.full_seconds + counters.seconds_in_current_collection.value_or(0);
}

std::string explain_collector(const ProcessSample& before, const ProcessSample& after) {
  if (!before.collector || !after.collector) return {};
  const CollectorCounters& counters = *after.collector;
  const double elapsed = *after.uptime_seconds - *before.uptime_seconds;
  const double paused = std::min(paused_seconds(counters) - paused_seconds(*before.collector), elapsed);
  if (paused <= elapsed / 2) return {};
  const std::string fullness = counters.old_used_bytes && counters.old_max_bytes
                                   ? fmt::format(" The old generation holds {} of {} MB.",
                                                 *counters.old_used_bytes >> 20, *counters.old_max_bytes >> 20)
                                   : "";
  return fmt::format(
      "The collector had it paused for {:.1f} of {:.1f} s, in which {} full collections ended.{}\n"
      "If that heap is full, restart with -XX:+HeapDumpOnOutOfMemoryError and analyze the heap; else look at "
      "swapping.\n",
      paused, elapsed, counters.full_collections - before.collector->full_collections, fullness);
}

// A paragraph about the threads that match, or nothing.
template <typename Test>
std::string about_threads(const ProcessSample& sample, std::string_view heading, const Test& matches) {
  constexpr std::size_t kMostListed = 10;
  std::string lines;
  std::size_t count = 0;
  for (const SampledThread& thread : sample.threads) {
    if (!matches(thread) || ++count > kMostListed) continue;
    lines += fmt::format("  \"{}\" (nid {}), {:.0f}% of a core\n", inert(thread.name), thread.native_id,
                         thread.cpu_percent.value_or(0));
  }
  if (count > kMostListed) lines += fmt::format("  and {} more\n", count - kMostListed);
  return count == 0 ? "" : fmt::format("{}\n{}", heading, lines);
}

}  // namespace

std::string explain_silence(const ProcessSample& before, const ProcessSample& after) {
  const auto is_stopped = [](const SampledThread& thread) { return thread.state == 'T' || thread.state == 't'; };
  if (std::any_of(after.threads.begin(), after.threads.end(), is_stopped)) {
    return fmt::format("A signal or a debugger has stopped the process. `kill -CONT {}` lets it go on.\n", *after.pid);
  }
  const std::string stuck_in_io =
      about_threads(after, "These threads write to a pipe that nobody reads. If one is the JVM's own, all wait for it:",
                    [](const SampledThread& thread) { return thread.blocked_on && thread.blocked_on->is_full; }) +
      about_threads(after, "These threads are in uninterruptible I/O. Look at the disks, network mounts and swapping:",
                    [](const SampledThread& thread) { return thread.state == 'D'; });
  if (const std::string collector = explain_collector(before, after); !collector.empty())
    return stuck_in_io + collector;
  return stuck_in_io +
         about_threads(
             after,
             "These threads kept running. A dump waits for each Java thread to reach a safepoint, and a long "
             "loop may have none\n(-XX:+UseCountedLoopSafepoints adds them; `jhsdb jstack` needs none):",
             [](const SampledThread& thread) { return thread.state == 'R' && thread.cpu_percent > kBusyPercent; });
}

}  // namespace dumpsleuth::capture
