#include "analyzers/scene/polling.h"

#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/change.h"
#include "analyzers/scene/lock_holders.h"
#include "analyzers/scene/surroundings.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

using Holders = std::set<const DumpedThread*>;

// Shares of a core. Waking once a second, and finding nothing to do, costs less than the first.
constexpr double kOnlyWakes = 0.07e-3;
constexpr double kDoesNextToNothing = 0.1e-3;

bool may_poll(const Thread& thread) {
  return thread.history.motion == Motion::Stays && thread.history.is_active && may_wake_by_itself(thread.reading);
}

// The share of the busiest thread that could end the wait: of the library's own, if it has any.
double work_of_wakers(const Scene& scene, const Thread& waiter) {
  const Stack client = client_frames(waiter);
  // Only a library's own threads make room in it, and these may all be among the waiters.
  const auto is_held_up_consumer = [&](const Thread& thread) {
    return waiter.activity() == Activity::Putting && !client.empty() && feeds_own_library(thread) &&
           party_of_foot(thread.stack) == party_of(client.front().class_name);
  };
  const bool feeds_itself = std::ranges::any_of(scene.threads, is_held_up_consumer);
  std::optional<double> of_library;
  if (feeds_itself) of_library = 0;
  double of_all = 0;
  for (const Thread& thread : scene.threads) {
    const bool is_timer = thread.is_idle() && thread.reading.is_periodic;
    if (thread.stack.empty() || only_cleans(thread) || may_poll(thread) || only_watches(thread) ||
        (is_timer && !client.empty()))
      continue;
    const double share = thread.history.cpu_share.value_or(thread.history.is_active ? 1 : 0);
    of_all = std::max(of_all, share);
    const bool is_client_loop = thread.reading.loop == Loop::Events && !is_front_of_server(thread);
    const bool may_serve = (is_client_loop && !feeds_itself) ||
                           (!client.empty() && party_of_foot(thread.stack) == party_of(client.front().class_name));
    if (may_serve && !client.empty()) of_library = std::max(of_library.value_or(0), share);
  }
  return of_library.value_or(of_all);
}

// Releasing a lock wakes a waiter, so one with a waiter that has never woken was held all along.
Holders holders_all_along(const Scene& scene) {
  const LockHolders holders(*scene.dump);
  Holders found;
  for (const Thread& thread : scene.threads) {
    // A monitor's waiter wakes by itself now and then, and is let in before long if the monitor is ever free.
    const bool has_slept =
        thread.activity() == Activity::Locking
            ? thread.history.motion == Motion::Still && !thread.history.is_active
            : thread.activity() == Activity::EnteringMonitor && thread.history.has_lasted(kHungSeconds);
    if (has_slept && thread.dumped_wait() != nullptr) {
      found.insert(holders.find(*thread.dumped_wait()));
    }
  }
  found.erase(nullptr);
  return found;
}

// Such a call does not return until it has the lock, however often it wakes.
bool asks_for_lock(const Thread& waiter) {
  const Stack client = client_frames(waiter);
  return !client.empty() && starts_with_word(client.back().method, {"lock", "acquire"});
}

// A sleep is work, unless it is repeated at one place under a lock that is never released, or is so short that the
// thread uses real CPU on nothing but falling asleep.
void find_sleeping_loops(const Holders& holders, Scene& scene) {
  constexpr double kRestlessShare = 0.03;
  const std::vector<ThreadIndex> sleepers = scene.threads_where([](const Thread& thread) {
    return thread.activity() == Activity::Sleeping && thread.reading.is_in_task() && thread.in_application &&
           thread.history.seconds_here >= kHungSeconds;
  });
  for (const ThreadIndex index : sleepers) {
    Thread& thread = scene.threads[index];
    const Stack client = client_frames(thread);
    const bool is_in_library = !client.empty() && !std::ranges::all_of(client, only_sleeps);
    const bool parks = !has_call(thread.jdk_frames(), {{"Thread", "sleep"}});
    const bool is_restless = is_in_library && parks && thread.history.cpu_share >= kRestlessShare;
    if (!is_restless && !(holders.contains(thread.dumped) && (is_in_library || thread.history.is_active))) continue;
    thread.reading.activity = Activity::AwaitingSignal;
    thread.reading.polls = true;
    thread.reading.timed = false;
    thread.history.motion = Motion::Stays;
    thread.history.seconds = *thread.history.seconds_here;
    thread.history.seen_twice = true;
  }
}

void judge_waking_waits(const Holders& holders, Scene& scene) {
  PerStack<double> work;
  std::vector<Motion> motions;
  const std::vector<ThreadIndex> waiters = scene.threads_where(may_poll);
  for (const ThreadIndex index : waiters) {
    const Thread& waiter = scene.threads[index];
    const double of_wakers = work.get(waiter.stack, [&](Stack) { return work_of_wakers(scene, waiter); });
    const bool only_wakes = waiter.history.cpu_share.value_or(1) < kOnlyWakes;
    // What the catalogue knows to poll for a server is not ended by the library's monitors being busy.
    const bool is_known_to_poll =
        waiter.reading.polls && waiter.activity() != Activity::Putting && waiter.activity() != Activity::AwaitingSignal;
    const bool polls = is_known_to_poll || waiter.reading.retries || of_wakers == 0 ||
                       holders.contains(waiter.dumped) ||
                       (only_wakes && (of_wakers < kDoesNextToNothing || asks_for_lock(waiter)));
    // A loop that sleeps until something holds uses the same CPU in one call as in many.
    const bool may_be_one_call = only_wakes || (waiter.reading.polls && waiter.activity() == Activity::AwaitingSignal &&
                                                waiter.history.seconds_here >= kHungSeconds);
    motions.push_back(polls ? Motion::Stays : may_be_one_call ? Motion::Recurs : Motion::Moves);
  }
  for (std::size_t index = 0; index < waiters.size(); ++index) {
    Thread& waiter = scene.threads[waiters[index]];
    waiter.history.motion = motions[index];
    waiter.reading.polls = motions[index] == Motion::Stays;
    if (waiter.reading.polls) waiter.reading.timed = false;
  }
}

}  // namespace

void tell_polling_from_calls(Scene& scene) {
  const Holders holders = holders_all_along(scene);
  judge_waking_waits(holders, scene);
  find_sleeping_loops(holders, scene);
}

}  // namespace dumpsleuth
