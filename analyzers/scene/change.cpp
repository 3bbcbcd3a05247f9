#include "analyzers/scene/change.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

// The object that a wait makes for itself, and that the next call makes anew; 0 for none.
std::uint64_t object_of_call(const DumpedThread& thread, const StackReading& reading, const Backdrop& backdrop) {
  if (reading.activity == Activity::Process) return thread.wait ? thread.wait->lock.id : 0;
  if (reading.is_outside()) return thread.held.empty() ? 0 : thread.held.front().lock.id;
  const bool is_own = reading.activity == Activity::AwaitingFuture || reading.activity == Activity::AwaitingLatch ||
                      (reading.activity == Activity::Joining && backdrop.has_new_workers);
  return is_own && thread.wait ? thread.wait->lock.id : 0;
}

// A connection's streams serve one call after another, but these are made for each.
bool holds_same_request(const DumpedThread& a, const DumpedThread& b) {
  return std::ranges::any_of(a.held, [&](const HeldLock& one) {
    const std::string_view type = simple_name(one.lock.class_name);
    const bool is_of_request =
        has_word(type, {"chunked", "metered"}) || type == "KeepAliveStream" || type.ends_with("URLConnection");
    return is_of_request && one.lock.id != 0 &&
           std::ranges::any_of(b.held, [&](const HeldLock& other) { return other.lock.id == one.lock.id; });
  });
}

// Whether a counter shows that the thread has run; nothing when there is none.
std::optional<bool> has_run(const Sighting& a, const Sighting& b, const StackReading& reading,
                            const Backdrop& backdrop) {
  const DumpedThread& x = *a.thread;
  const DumpedThread& y = *b.thread;
  if (x.cpu_ms && y.cpu_ms) {
    // A wake-up costs more than rounding hides. One of a monitor's waiters wakes now and then to look at it.
    constexpr double kRoundingMs = 0.025;
    constexpr double kMonitorMsPerSecond = 0.5;
    const bool looks_again = reading.activity == Activity::EnteringMonitor;
    const double allowed = looks_again ? 1 + kMonitorMsPerSecond * seconds_between(a, b).value_or(0) : kRoundingMs;
    if (std::abs(*x.cpu_ms - *y.cpu_ms) > allowed) return true;
    if (!backdrop.cpu_is_coarse) return false;
  }
  if (x.waited_count && y.waited_count) {
    if (x.waited_count != y.waited_count || x.blocked_count != y.blocked_count) return true;
    if (reading.is_suspended() || reading.awaits_owner()) return false;
  }
  return std::nullopt;
}

// A library's native code, or a pinned virtual thread, that sleeps and tries again. Calls that compute would not be met
// so often on so little CPU.
bool only_wakes_unseen(const Sighting& a, const Sighting& b, const StackReading& reading) {
  constexpr double kMostMsPerSecond = 10;
  const bool carries_the_same = a.thread->carried_id && a.thread->carried_id == b.thread->carried_id;
  return (reading.is_in_native_library() || carries_the_same) && a.thread->cpu_ms && b.thread->cpu_ms &&
         std::abs(*a.thread->cpu_ms - *b.thread->cpu_ms) < kMostMsPerSecond * seconds_between(a, b).value_or(0);
}

}  // namespace

bool may_wake_by_itself(const StackReading& reading) {
  return reading.polls ||
         (reading.timed && reading.is_suspended() && !reading.is_idle() && reading.borrows_from == nullptr);
}

bool is_at_same_place(const DumpedThread& a, const DumpedThread& b) {
  if (a.carried_id && b.carried_id) return a.carried_id == b.carried_id;
  // Addresses move at each collection, so only the class of the lock can be compared.
  if (a.wait && b.wait && !a.wait->lock.class_name.empty() && !b.wait->lock.class_name.empty() &&
      a.wait->lock.class_name != b.wait->lock.class_name) {
    return false;
  }
  if (a.state != b.state && a.state != ThreadState::Unknown && b.state != ThreadState::Unknown) return false;
  if (a.stack.data() == b.stack.data() && a.stack.size() == b.stack.size()) return true;
  return same_calls(a.stack, b.stack, a.stack_is_cut || b.stack_is_cut);
}

std::optional<double> seconds_between(const Sighting& a, const Sighting& b) {
  if (a.thread->age_seconds && b.thread->age_seconds) return std::abs(*a.thread->age_seconds - *b.thread->age_seconds);
  if (a.dump->dialect != b.dump->dialect || !a.dump->epoch_seconds || !b.dump->epoch_seconds) return std::nullopt;
  return std::abs(*a.dump->epoch_seconds - *b.dump->epoch_seconds);
}

std::optional<double> cpu_ms_between(const Sighting& a, const Sighting& b) {
  const auto metered = [](const Sighting& sighting) {
    const std::vector<DumpedThread>& all = sighting.dump->threads;
    const bool is_mounted = sighting.thread->is_virtual && sighting.thread->id && !sighting.dump->mounted.empty();
    const auto carrier =
        is_mounted ? std::ranges::find(all, sighting.thread->id, &DumpedThread::carried_id) : all.end();
    return carrier != all.end() ? &*carrier : sighting.thread;
  };
  const DumpedThread* first = metered(a);
  const DumpedThread* last = metered(b);
  if (!first->cpu_ms || !last->cpu_ms || (a.thread->is_virtual && first->id != last->id)) return std::nullopt;
  return *last->cpu_ms - *first->cpu_ms;
}

Motion compare_calls(const Sighting& a, const Sighting& b, const StackReading& reading, const Backdrop& backdrop) {
  const std::optional<bool> ran = has_run(a, b, reading, backdrop);
  if (ran == false) return Motion::Still;
  if (!ran && reading.is_outside() && a.dump->dialect == b.dump->dialect && holds_same_request(*a.thread, *b.thread))
    return Motion::Still;
  const std::uint64_t first = object_of_call(*a.thread, reading, backdrop);
  const std::uint64_t second = object_of_call(*b.thread, reading, backdrop);
  const bool are_comparable = first != 0 && second != 0 && a.dump->dialect == b.dump->dialect;
  // A lock or a condition may serve one call after another.
  const auto is_reused = [](const Sighting& sighting) {
    const std::optional<LockWait>& wait = sighting.thread->wait;
    return !wait || wait->lock.class_name.ends_with("ConditionObject") || wait->kind == WaitKind::ObjectWait;
  };
  if (are_comparable && first == second && !is_reused(a) && (!ran || reading.timed)) return Motion::Still;
  const bool has_new_object = are_comparable && first != second;
  if (reading.polls || (ran && !has_new_object && may_wake_by_itself(reading))) return Motion::Stays;
  if (ran) return only_wakes_unseen(a, b, reading) ? Motion::Stays : Motion::Moves;
  if (!are_comparable || first == second) return Motion::Stays;
  return a.dump->lock_ids_are_addresses && backdrop.objects_moved ? Motion::Recurs : Motion::Moves;
}

bool waits_on_new_monitors(std::span<const Sighting> sightings) {
  std::uint64_t last = 0;
  for (const auto& [dump, thread] : sightings) {
    const bool is_in_wait = thread->wait && thread->wait->kind == WaitKind::ObjectWait;
    std::uint64_t monitor = is_in_wait ? thread->wait->lock.id : 0;
    // Compiled code names the monitor only as one that it has locked.
    const bool is_unnamed =
        monitor == 0 && has_call(thread->stack.first(thread->stack.empty() ? 0 : 1), {{"java.lang.Object", ""}});
    if (is_unnamed && !thread->held.empty()) monitor = thread->held.front().lock.id;
    // New objects mostly lie higher than earlier ones, and one that a collector copies goes to and fro.
    if (monitor <= std::exchange(last, monitor)) return false;
  }
  return sightings.size() >= 3;
}

bool has_coarse_cpu(const ThreadDump& dump) {
  constexpr double kTickMs = 15.625;
  return std::ranges::all_of(dump.threads, [](const DumpedThread& thread) {
    return std::abs(std::remainder(thread.cpu_ms.value_or(0), kTickMs)) < 0.02;
  });
}

}  // namespace dumpsleuth
