#include "analyzers/scene/series.h"

#include <algorithm>
#include <cmath>

#include "analyzers/java/frames.h"
#include "analyzers/scene/thread_finder.h"

namespace dumpsleuth {
namespace {

// Printing a dump does not wake a thread, but rounding and spurious wake-ups cost a little.
constexpr double kIdleCpuMs = 1.0;

bool is_at_same_place(const DumpedThread& a, const DumpedThread& b) {
  if (a.cpu_ms && b.cpu_ms && std::abs(*a.cpu_ms - *b.cpu_ms) > kIdleCpuMs) return false;
  // Addresses move at each collection, so only the class of the lock can be compared.
  if (a.wait && b.wait && a.wait->lock.class_name != b.wait->lock.class_name) return false;
  if (a.state != b.state && a.state != ThreadState::Unknown && b.state != ThreadState::Unknown) return false;
  const bool is_shared = a.stack.data() == b.stack.data() && a.stack.size() == b.stack.size();
  return is_shared || same_calls(a.stack, b.stack, a.stack_is_cut || b.stack_is_cut);
}

std::optional<double> seconds_between(const Thread& thread, const ThreadDump& other, const DumpedThread& there) {
  if (thread.dumped->age_seconds && there.age_seconds)
    return std::abs(*thread.dumped->age_seconds - *there.age_seconds);
  if (thread.dump->dialect != other.dialect || !thread.dump->epoch_seconds || !other.epoch_seconds) return std::nullopt;
  return std::abs(*thread.dump->epoch_seconds - *other.epoch_seconds);
}

}  // namespace

void compare_with_series(std::span<const ThreadDump* const> series, Scene& scene) {
  if (series.size() < 2) return;
  ThreadFinder finder;
  for (std::size_t index = 0; index < scene.threads.size(); ++index) {
    const DumpedThread* dumped = scene.threads[index].dumped;
    if (dumped != nullptr) finder.add({dumped->id, dumped->vm_address, dumped->name}, index);
  }

  std::vector<bool> left(scene.threads.size());
  for (const ThreadDump* other : std::vector(series.rbegin(), series.rend())) {
    for (const DumpedThread& there : other->threads) {
      const std::optional<std::size_t> index = finder.find({there.id, there.vm_address, there.name});
      if (!index || left[*index]) continue;
      Thread& thread = scene.threads[*index];
      if (thread.dump == other || thread.moved) continue;
      if (!is_at_same_place(*thread.dumped, there)) {
        left[*index] = true;
        thread.progressing = !thread.still_seconds;
        continue;
      }
      const std::optional<double> seconds = seconds_between(thread, *other, there);
      // The same file given twice is no second look.
      if (seconds == 0.0) continue;
      thread.seen_twice = true;
      if (seconds) thread.still_seconds = std::max(*seconds, thread.still_seconds.value_or(0));
    }
  }
}

}  // namespace dumpsleuth
