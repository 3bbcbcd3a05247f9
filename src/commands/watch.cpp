#include "src/commands/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/capture/lookout.h"
#include "src/capture/present.h"
#include "src/capture/process_tree.h"
#include "src/capture/wrapped_command.h"
#include "src/exit_status.h"
#include "src/output/output.h"

namespace dumpsleuth {
namespace {

using capture::Seconds;

// Idle JVMs take up to a hundredth of a core each, for their timers.
constexpr double kQuietShareOfCore = 0.05;
constexpr Seconds kGraceBeforeKill(5);

enum class Outcome : std::uint8_t { Ended, Deadlocked, TimedOut };

Outcome watch(capture::WrappedCommand& command, capture::Lookout& lookout, const WatchOptions& options) {
  const Seconds interval(options.interval_seconds);
  const capture::Moment deadline = capture::now() + Seconds(options.timeout_seconds.value_or(HUGE_VAL));
  double cpu_seconds = 0;
  while (!command.wait_until(std::min(capture::now() + interval, deadline))) {
    if (capture::now() >= deadline) {
      while (lookout.extend_series(capture::descendants().living)) {
        if (command.wait_until(capture::now() + interval / 2)) return Outcome::Ended;
      }
      return Outcome::TimedOut;
    }
    const capture::ProcessTree tree = capture::descendants();
    const double used = std::abs(tree.cpu_seconds - std::exchange(cpu_seconds, tree.cpu_seconds));
    if (used > kQuietShareOfCore * interval.count()) {
      lookout.forget();
      continue;
    }
    if (lookout.look(tree.living)) return Outcome::Deadlocked;
    cpu_seconds = capture::descendants().cpu_seconds;  // Answering us is not work.
  }
  return Outcome::Ended;
}

template <typename Work>
void tell_of_failure(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    print_diagnostic(error.what());
  }
}

// After a deadlock, the other JVMs only wait for that one, so their reports would be noise.
void report(capture::Lookout& lookout, Outcome outcome) {
  if (lookout.watched().empty()) print_diagnostic("no JVM was among its processes");
  for (capture::Lookout::Watched& jvm : lookout.watched()) {
    tell_of_failure([&] {
      if (!jvm.problem.empty()) print_diagnostic(jvm.problem);
      if (jvm.series.dumps() == 0 && jvm.series.silence().empty()) return;
      jvm.series.save();
      print_diagnostic(
          fmt::format("the evidence of JVM {} ({}) is in {}", jvm.series.jvm().pid(), jvm.name, jvm.series.folder()));
      if (outcome == Outcome::TimedOut || jvm.series.proves_deadlock()) {
        capture::present(jvm.series, {});
      }
    });
  }
}

}  // namespace

int run_watch(const WatchOptions& options) {
  if (options.command.empty())
    throw std::runtime_error("a command is required, as in `dumpsleuth watch -- mvn verify`");
  if (!options.folder.empty()) capture::check_writable_folder(options.folder);
  capture::WrappedCommand command(options.command);
  capture::Lookout lookout(options.folder);
  const Outcome outcome = watch(command, lookout, options);
  if (outcome != Outcome::Ended) lookout.take_heaps();
  if (command.wait_until(capture::now())) return command.end_likewise();

  // Nothing is printed before this, since the output may be the full pipe that the command hangs on.
  capture::end_descendants(kGraceBeforeKill);
  command.wait_until(capture::now());
  print_diagnostic(outcome == Outcome::Deadlocked
                       ? "ended the command, because a JVM in it is deadlocked"
                       : fmt::format("ended the command, which still ran after {:g} s", *options.timeout_seconds));
  report(lookout, outcome);
  return kExitFindings;
}

}  // namespace dumpsleuth
