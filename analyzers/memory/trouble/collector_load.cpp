#include "analyzers/memory/trouble/collector_load.h"

#include <algorithm>
#include <map>

namespace dumpsleuth {
namespace {

enum class CpuUser : std::uint8_t { Other, PausingCollector, ConcurrentCollector };

CpuUser cpu_user(std::string_view name) {
  const auto is_any = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
  };
  // The serial collector runs on the VM thread.
  if (is_any({"GC Thread", "GC task thread", "ParGC", "Gang worker", "VM Thread"})) return CpuUser::PausingCollector;
  return is_any({"G1 Conc", "G1 Main", "CMS ", "Concurrent Mark", "ZWorker", "ZDriver", "XWorker", "XDriver",
                 "Shenandoah"})
             ? CpuUser::ConcurrentCollector
             : CpuUser::Other;
}

// The CPU time of each thread at one moment.
struct CpuReading {
  struct Thread {
    CpuUser user = CpuUser::Other;
    double seconds = 0;
  };
  double uptime = 0;
  std::map<std::int64_t, Thread> threads;  // By native id.
};

struct CpuStretch {
  double seconds = 0;
  double pausing = 0;
  double collector = 0;
  double all = 0;

  void add(CpuUser user, double cpu) {
    all += cpu;
    if (user != CpuUser::Other) collector += cpu;
    if (user == CpuUser::PausingCollector) pausing += cpu;
  }
  // On a shared machine a JVM that only collects still gets less than a core.
  bool is_collectors() const { return seconds >= 1 && collector >= 0.4 * seconds && collector >= 0.75 * all; }
};

CpuStretch stretch_between(const CpuReading& earlier, const CpuReading& later) {
  CpuStretch stretch{.seconds = later.uptime - earlier.uptime};
  for (const auto& [id, thread] : later.threads) {
    const auto before = earlier.threads.find(id);
    stretch.add(thread.user,
                std::max(0.0, thread.seconds - (before != earlier.threads.end() ? before->second.seconds : 0)));
  }
  return stretch;
}

std::vector<CpuReading> readings_of(std::span<const ThreadDump* const> dumps) {
  constexpr std::size_t kLatest = 8;
  std::vector<CpuReading> readings;
  for (const ThreadDump* dump : dumps.last(std::min(dumps.size(), kLatest))) {
    CpuReading reading;
    const auto add = [&](const auto& thread, CpuUser user) {
      if (!thread.native_id || !thread.cpu_ms) return;
      reading.threads[*thread.native_id] = {user, *thread.cpu_ms / 1000};
      reading.uptime = std::max(reading.uptime, thread.age_seconds.value_or(0));
    };
    for (const VmThread& thread : dump->vm_threads) add(thread, cpu_user(thread.name));
    if (reading.threads.empty()) continue;
    for (const DumpedThread& thread : dump->threads) add(thread, CpuUser::Other);
    readings.push_back(std::move(reading));
  }
  return readings;
}

std::vector<CpuStretch> stretches_of(std::span<const CpuReading> readings) {
  std::vector<CpuStretch> stretches;
  for (std::size_t at = 1; at < readings.size(); ++at)
    stretches.push_back(stretch_between(readings[at - 1], readings[at]));
  return stretches;
}

// On JDK 8 the system calls every thread "java", and only a dump tells which are the collector's.
std::vector<CpuStretch> stretches_of(std::span<const ProcessSample> samples, std::span<const ThreadDump* const> dumps) {
  constexpr double kRefreshOfTop = 3;
  std::map<std::int64_t, std::string_view> names;
  for (const ThreadDump* dump : samples.empty() ? decltype(dumps)() : dumps) {
    for (const VmThread& thread : dump->vm_threads) names.emplace(thread.native_id.value_or(0), thread.name);
  }
  std::vector<CpuReading> readings;
  std::vector<CpuStretch> screens;
  for (const ProcessSample& sample : samples) {
    CpuReading reading{.uptime = sample.uptime_seconds.value_or(0)};
    CpuStretch screen{.seconds = kRefreshOfTop};
    for (const SampledThread& thread : sample.threads) {
      const CpuUser user = cpu_user(names.contains(thread.native_id) ? names[thread.native_id] : thread.name);
      reading.threads[thread.native_id] = {user, thread.cpu_seconds.value_or(0)};
      screen.add(user, thread.cpu_percent.value_or(0) / 100 * screen.seconds);
    }
    screen.pausing = 0;  // One screen may have caught one pause.
    sample.uptime_seconds ? readings.push_back(std::move(reading)) : screens.push_back(screen);
  }
  return readings.size() > 1 ? stretches_of(readings) : screens;
}

std::optional<CollectorLoad> load_in(std::span<const CpuStretch> stretches) {
  CollectorLoad load;
  double pausing = 0;
  std::size_t count = 0;
  for (auto stretch = stretches.rbegin(); stretch != stretches.rend() && stretch->is_collectors(); ++stretch, ++count) {
    load.seconds += stretch->seconds;
    load.collector_seconds += stretch->collector;
    load.all_cpu_seconds += stretch->all;
    pausing += stretch->pausing;
  }
  load.is_sustained = count > 1 || (stretches.size() == 1 && pausing * 2 > load.collector_seconds);
  return count > 0 ? std::optional(load) : std::nullopt;
}

std::optional<CollectorLoad> load_by_counters(std::span<const ProcessSample> samples) {
  std::vector<const ProcessSample*> counted;
  for (const ProcessSample& sample : samples) {
    if (sample.collector && sample.uptime_seconds) counted.push_back(&sample);
  }
  if (counted.size() < 2) return std::nullopt;
  const auto stopped = [](const CollectorCounters& now) {
    return now.full_seconds + now.seconds_in_current_collection.value_or(0);
  };
  const CollectorCounters& first = *counted.front()->collector;
  const CollectorCounters& last = *counted.back()->collector;
  const CollectorLoad load{
      .seconds = *counted.back()->uptime_seconds - *counted.front()->uptime_seconds,
      .collector_seconds = stopped(last) - stopped(first),
      .full_collections = last.full_collections - std::min(first.full_collections, last.full_collections),
      .is_sustained = true};
  const bool is_busy = load.seconds >= 1 && load.collector_seconds >= load.seconds / 2 && load.full_collections > 1;
  return is_busy ? std::optional(load) : std::nullopt;
}

std::optional<CollectorLoad> load_since_start(const CpuReading& reading) {
  const CpuStretch life = stretch_between({}, reading);
  if (life.collector < 3 || life.collector < 0.2 * life.seconds || life.collector < 0.5 * life.all) return std::nullopt;
  return CollectorLoad{life.seconds, life.collector, life.all, 0, true};
}

}  // namespace

std::optional<CollectorLoad> find_collector_load(std::span<const ThreadDump* const> dumps,
                                                 std::span<const ProcessSample> samples) {
  if (const std::optional<CollectorLoad> load = load_by_counters(samples)) return load;
  const std::vector<CpuReading> readings = readings_of(dumps);
  if (readings.size() > 1) return load_in(stretches_of(readings));
  if (const std::optional<CollectorLoad> load = load_in(stretches_of(samples, dumps))) return load;
  return readings.empty() ? std::nullopt : load_since_start(readings.front());
}

}  // namespace dumpsleuth
