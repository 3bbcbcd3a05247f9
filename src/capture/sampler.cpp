#include "src/capture/sampler.h"

#include <cmath>
#include <unordered_map>

#include "src/capture/blocked_on.h"
#include "src/capture/clock.h"
#include "src/capture/masking.h"

namespace dumpsleuth::capture {
namespace {

double rounded(double value, double steps) { return std::round(value * steps) / steps; }

void add_cpu_shares(const ProcessSample& previous, ProcessSample& sample) {
  constexpr double kShortest = 0.5;  // CPU time comes in hundredths of a second.
  const double elapsed = *sample.uptime_seconds - *previous.uptime_seconds;
  if (elapsed < kShortest) return;
  std::unordered_map<std::int64_t, double> before;
  for (const SampledThread& thread : previous.threads) before[thread.native_id] = *thread.cpu_seconds;
  for (SampledThread& thread : sample.threads) {
    thread.cpu_percent = rounded(100 * std::max(0.0, *thread.cpu_seconds - before[thread.native_id]) / elapsed, 10);
  }
}

}  // namespace

ProcessSample sample_process(const Process& process, const ProcessSample* previous) {
  ProcessSample sample{
      .pid = process.pid(),
      .epoch_seconds = rounded(Seconds(std::chrono::system_clock::now().time_since_epoch()).count(), 1e3),
      .uptime_seconds = rounded(process.uptime_seconds(), 1e3)};
  BlockedOnReader blocked_on(process);
  // Only in another pid namespace must each thread be asked for its id.
  const bool shares_our_ids = process.status("NSpid").size() == 1;
  for (const std::string& task : process.tasks()) {
    const std::optional<TaskStat> stat = process.stat(task);
    const pid_t id = shares_our_ids ? std::stoi(task.substr(task.find('/') + 1)) : process.own_id(task);
    if (!stat || id == 0) continue;
    sample.threads.push_back({.native_id = id,
                              .name = masked_system_name(stat->name),
                              .state = stat->state,
                              .cpu_seconds = stat->cpu_seconds,
                              .blocked_on = stat->state == 'R' ? std::nullopt : blocked_on.read(task)});
  }
  if (previous != nullptr) add_cpu_shares(*previous, sample);
  return sample;
}

}  // namespace dumpsleuth::capture
