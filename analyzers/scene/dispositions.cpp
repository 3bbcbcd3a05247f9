#include "analyzers/scene/dispositions.h"

#include <algorithm>

#include "analyzers/java/names.h"
#include "analyzers/scene/activity.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/lock_holders.h"
#include "analyzers/scene/samples.h"
#include "analyzers/scene/sockets.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

// A thread of which the evidence has no stack.
StackReading read_without_stack(const Thread& thread) {
  StackReading reading{.timed = thread.state == ThreadState::TimedWaiting};
  if (thread.state == ThreadState::Blocked) {
    reading.activity = Activity::EnteringMonitor;
  } else if (thread.blocker) {
    reading.activity = activity_of_blocker(thread.blocker.class_name());
    if (reading.activity == Activity::AwaitingSignal) reading.reason = Reason::UnclearShape;
  } else if (reading.timed) {
    reading.activity = Activity::Sleeping;
  } else if (thread.mounting != Mounting::WantsCarrier && thread.mounting != Mounting::Mounted) {
    reading = {.activity = Activity::None, .reason = Reason::NoJavaCode};
  }
  return reading;
}

void read_thread(StackReader& reader, Thread& thread) {
  const LockWait* wait = thread.dumped_wait();
  const bool never_ran = thread.is_virtual && !thread.object && thread.stack.empty() && wait == nullptr &&
                         thread.state != ThreadState::Terminated;
  if (never_ran) thread.mounting = Mounting::WantsCarrier;
  thread.reading = thread.stack.empty() && (wait == nullptr || thread.blocker)
                       ? read_without_stack(thread)
                       : reader.read(thread.stack, thread.state, thread.name, thread.is_daemon == true, wait);
  if (thread.activity() == Activity::Carrying) thread.is_carrier = true;
  if (thread.is_carrier) thread.reading = {Activity::Carrying, Reason::Carrier, Loop::None};
}

// A carrier stands for its virtual thread only while the evidence does not show that one.
void find_unlisted_virtual_threads(Scene& scene) {
  const bool lists_virtual = scene.heap_is_whole() ||
                             std::ranges::any_of(scene.threads, [](const Thread& thread) { return thread.is_virtual; });
  for (Thread& thread : scene.threads) {
    if (thread.is_carrier && !lists_virtual) thread.reading.reason = Reason::UnlistedVirtualThread;
  }
}

void find_turn_takers(Scene& scene) {
  std::optional<LockHolders> holders;
  std::unordered_map<const DumpedThread*, const Thread*> by_entry;
  for (Thread& thread : scene.threads) {
    if (!thread.reading.awaits_owner() || thread.dumped_wait() == nullptr || thread.dump != scene.dump) continue;
    if (!holders) {
      holders.emplace(*scene.dump);
      for (const Thread& other : scene.threads) by_entry.emplace(other.dumped, &other);
    }
    const DumpedThread* entry = holders->find(*thread.dumped_wait());
    const auto holder = entry != nullptr ? by_entry.find(entry) : by_entry.end();
    if (holder != by_entry.end() && holder->second->reading.reason != Reason::TakesTurns &&
        takes_turns(thread.stack, thread.reading, holder->second->stack, holder->second->reading)) {
      thread.reading.reason = Reason::TakesTurns;
    }
  }
}

// A thread that has run for most of a life that is not short.
bool has_burnt_all_its_life(const Thread& thread) {
  constexpr double kLeastSeconds = 10;
  // A server shares its requests among its workers, and stopping is little work, so less is odd there.
  const bool is_stopping = !thread.callers().empty() && stops(thread.callers().front());
  const double least_share = thread.reading.reason == Reason::InRequest || is_stopping ? 0.15 : 0.3;
  return thread.share_of_life(kLeastSeconds) >= least_share;
}

// A busy thread whose waiters advance is working. They wait in the class that its loop is in.
bool serves_advancing_waiters(const Scene& scene, const Thread& busy) {
  const Frame* foot = foot_of(busy.stack);
  if (foot == nullptr || is_jdk_class(foot->class_name) || busy.reading.runs_task) return false;
  const auto is_served = [&](const Frame& frame) {
    return outer_class(frame.class_name) == outer_class(foot->class_name);
  };
  return std::ranges::any_of(scene.threads, [&](const Thread& other) {
    return other.reading.is_suspended() && !other.is_idle() && other.history.is_passing && !other.reading.polls &&
           std::ranges::any_of(other.callers(), [&](const Frame& frame) {
             return is_served(frame) && &frame != foot_of(other.stack) && !frame.method.starts_with("lambda$");
           });
  });
}

// A server shares its requests evenly, so one worker that has far more to do than the others has one endless request.
bool outburns_its_fellows(const Scene& scene, const Thread& thread) {
  constexpr double kLeastShare = 0.1;
  const Family* family = scene.family_of(thread);
  const double share = thread.history.cpu_share.value_or(0);
  if (thread.reading.reason != Reason::InRequest || family == nullptr || share < kLeastShare ||
      thread.history.seconds < kHungSeconds) {
    return false;
  }
  const auto comes_near = [&](const Thread& fellow) {
    return fellow.history.motion != Motion::Burns && fellow.history.cpu_share.value_or(0) * 5 > share;
  };
  return family->idle > 0 && !scene.any(family->members, comes_near);
}

bool spins(const Scene& scene, Thread& thread) {
  History& history = thread.history;
  // Native code is mostly there for long computations, so it counts only under a lock.
  const bool runs = thread.reading.is_in_native_library()
                        ? thread.dumped != nullptr && !thread.dumped->held.empty()
                        : thread.activity() == Activity::Running || history.motion == Motion::Burns;
  if (!runs || !thread.reading.is_in_task() || !thread.place) return false;
  constexpr double kSampledShare = 0.5;
  if (history.motion == Motion::Unseen && (history.cpu_share >= kSampledShare || has_burnt_all_its_life(thread))) {
    history.loop_frame = thread.place;
    if (!history.cpu_share) history.cpu_share = thread.share_of_life(0);
    return true;
  }
  // A loop that calls one method after another is how work is done; the judge knows whether others wait for it.
  if (history.motion != Motion::Burns) return false;
  constexpr double kBusyShare = 0.1;
  const bool is_one_task = thread.reading.runs_task && thread.reading.reason == Reason::InTask &&
                           history.seconds >= kHungSeconds && history.cpu_share >= kBusyShare &&
                           !is_plumbing(*history.loop_frame);
  return (same_method(*history.loop_frame, *thread.place) || is_one_task || outburns_its_fellows(scene, thread)) &&
         !serves_advancing_waiters(scene, thread);
}

// In such a dump a thread that waits for a monitor looks like one that runs.
bool may_be_blocked(const Scene& scene, const Thread& thread) {
  return thread.state == ThreadState::Unknown && thread.activity() == Activity::Running && thread.in_application &&
         thread.dump != nullptr && !thread.dump->shows_monitors && !thread.dump->is_selection &&
         scene.heap == nullptr && !thread.history.has_moved();
}

// Native code that uses no CPU waits for something.
bool is_held_up_in_native_code(const Thread& thread) {
  if (!thread.reading.is_in_task() || thread.history.has_moved()) return false;
  if (thread.history.motion == Motion::Still && thread.activity() == Activity::Running) return true;
  if (thread.activity() != Activity::Native) return false;
  // Opening a file or locking one takes no time, unless it is a pipe, a dead mount or another process's.
  if (thread.reading.caller > 0 && starts_with_word(thread.stack.front().method, {"open", "lock"})) return true;
  // Had the call been computing, a thread that uses so little CPU would hardly have been caught in it. The JDK's own
  // calls are too common for that to count, except on a loop.
  const bool is_jdks = thread.reading.caller > 0;
  const double least_seconds = is_jdks ? 20 : 5;
  const double most_share = is_jdks ? 0.002 : 0.03;
  const bool seldom_runs =
      (!is_jdks || thread.reading.loop != Loop::None) && thread.share_of_life(least_seconds).value_or(1) < most_share;
  return thread.history.lasts() || seldom_runs;
}

}  // namespace

void read_threads(StackReader& reader, Scene& scene) {
  for (Thread& thread : scene.threads) {
    read_thread(reader, thread);
    if (thread.activity() == Activity::Network) thread.socket = read_socket_wait(scene, thread);
  }
  find_unlisted_virtual_threads(scene);
  find_turn_takers(scene);
}

void settle_dispositions(std::span<const ProcessSample> samples, Scene& scene) {
  join_samples(samples, scene);
  for (Thread& thread : scene.threads) {
    if (may_be_blocked(scene, thread)) thread.reading.reason = Reason::StateNotShown;
    thread.disposition = thread.reading.disposition();
    if (is_held_up_in_native_code(thread)) thread.disposition = Disposition::Outside;
    if (spins(scene, thread)) thread.disposition = Disposition::Spinning;
  }
}

}  // namespace dumpsleuth
