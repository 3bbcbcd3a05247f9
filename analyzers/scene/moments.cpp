#include "analyzers/scene/moments.h"

#include <cmath>

#include "analyzers/scene/change.h"
#include "analyzers/scene/stack_reader.h"
#include "analyzers/scene/thread_finder.h"

namespace dumpsleuth {

std::size_t end_of_worst_stretch(std::span<const ThreadDump* const> series, const Catalogue& catalogue) {
  struct Held {
    Sighting sighting;
    std::size_t looks = 0;  // Before this one, in which it was in the same call.
  };
  StackReader reader(catalogue);
  std::vector<Held> before;
  std::pair<std::size_t, std::size_t> worst(0, series.size());
  for (std::size_t look = 0; series.size() > 1 && look < series.size(); ++look) {
    const ThreadDump& dump = *series[look];
    ThreadFinder finder(before.size());
    for (std::size_t index = 0; index < before.size(); ++index) {
      const DumpedThread& thread = *before[index].sighting.thread;
      finder.add({thread.id, thread.vm_address, thread.name}, index);
    }
    std::vector<Held> now;
    std::size_t score = dump.jvm_reported_deadlocked > 0 ? SIZE_MAX / 2 : 0;
    for (const DumpedThread& thread : dump.threads) {
      const StackReading reading =
          reader.read(thread.stack, thread.state, thread.name, thread.daemon, thread.wait ? &*thread.wait : nullptr);
      if (reading.is_idle() || reading.activity == Activity::Sleeping) continue;
      Held& held = now.emplace_back(Held{{&dump, &thread}});
      const std::optional<std::size_t> index = finder.find({thread.id, thread.vm_address, thread.name});
      if (!index || !is_at_same_place(*before[*index].sighting.thread, thread)) continue;
      const bool stays =
          reading.is_at_work() || compare_calls(before[*index].sighting, held.sighting, reading, {}) >= Motion::Stays;
      if (stays) score += held.looks = before[*index].looks + 1;
    }
    if (score > 0 && score >= worst.first) worst = {score, look + 1};
    before = std::move(now);
  }
  return worst.second;
}

bool is_taken_after(const Heap& heap, const ThreadDump& dump) {
  if (!heap.source().time_ms || !dump.epoch_seconds) return false;
  // Zones differ by whole quarters of an hour.
  constexpr double kZoneStepSeconds = 900;
  constexpr double kWidestZoneSeconds = 15 * 3600;
  const double offset = static_cast<double>(*heap.source().time_ms) / 1000 - *dump.epoch_seconds;
  return std::abs(offset) < kWidestZoneSeconds && std::remainder(offset, kZoneStepSeconds) >= 0;
}

}  // namespace dumpsleuth
