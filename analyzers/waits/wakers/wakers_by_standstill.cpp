#include <algorithm>

#include "analyzers/grouping.h"
#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/second_requests.h"
#include "analyzers/waits/wakers/waker_guesses.h"

namespace dumpsleuth {
namespace {

// What stops a service waits for its threads, and one of them may be the very thread that waits in System.exit.
Threads callers_of_exit(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  const bool awaits_threads = waiter.activity() == Activity::Joining || waiter.activity() == Activity::AwaitingExecutor;
  if (!awaits_threads) return {};
  return asked.others([&](const Thread& thread) {
    return thread.reading.is_exiting && thread.place &&
           (waiter.activity() == Activity::Joining || thread.reading.runs_task);
  });
}

// A home-made lock is a signal that is waited for in a method of such a name.
Threads back_for_more(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  if (waiter.callers().empty() || !has_word(waiter.callers().front().method, {"lock", "acquire", "enter"})) return {};
  return asking_again(asked.scene, asked.scene.those(asked.busy, [&](const Thread& thread) {
    return thread.reading.is_suspended() && !thread.callers().empty() &&
           same_method(thread.callers().front(), waiter.callers().front());
  }));
}

// Every worker of an executor waits for a result, so no task that is queued there can run.
Threads starved_workers(const WakerQuestion& asked) {
  Threads workers;
  const bool has_other_executor = std::ranges::any_of(asked.scene.families, [&](const Family& family) {
    return family.idle > 0 &&
           has_call(asked.scene.threads[family.members.front()].stack, {{"ThreadPoolExecutor", "runWorker"}});
  });
  for (const Family& family : asked.scene.families) {
    const auto is_starved = [](const Thread& thread) {
      return (thread.reading.awaits_result() || thread.activity() == Activity::Putting) &&
             thread.reading.is_in_task() && !thread.history.is_passing;
    };
    // A request seldom hands a task to its server's own workers.
    const auto serves_request = [](const Thread& thread) { return thread.reading.reason == Reason::InRequest; };
    if (has_other_executor && asked.scene.any(family.members, serves_request)) continue;
    if (!family.takes_tasks || family.server != nullptr || !asked.scene.all(family.members, is_starved)) continue;
    workers.insert(workers.end(), family.members.begin(), family.members.end());
  }
  // A lone worker that waits is ordinary, unless it has lasted.
  if (workers.size() == 1 && !asked.scene.threads[workers.front()].history.lasts() && asked.signal.waiters.size() == 1)
    return {};
  // Whatever counts a latch down is seldom a task of the waiter's own, only thread.
  if (workers.size() == 1 && asked.waiter.activity() == Activity::AwaitingLatch && client_frames(asked.waiter).empty())
    return {};
  // Each signal gets them all, so with very many a sample must do for those that only wait behind them.
  if (!std::ranges::count(workers, asked.signal.waiters.front()))
    workers.resize(std::min(workers.size(), kMostGuessedWakers));
  return workers;
}

// Only a consumer makes room, and the library has none at work but those that wait for room themselves.
Threads consumers_among_waiters(const WakerQuestion& asked) {
  if (asked.scene.surroundings.has_client_loop) return {};
  const Threads consumers = asked.scene.those(asked.signal.waiters, feeds_own_library);
  const bool have_lasted =
      asked.scene.all(consumers, [](const Thread& t) { return t.history.has_lasted(kHungSeconds); });
  return consumers.empty() || have_lasted ? consumers : starved_workers(asked);
}

// The threads that wait, directly or not, for a waiter of the signal.
Threads blocked_behind(const WakerQuestion& asked) {
  std::vector<bool> is_ahead(asked.scene.threads.size());
  for (const ThreadIndex waiter : asked.signal.waiters) is_ahead[waiter] = true;
  Threads behind;
  constexpr int kMostLinks = 3;
  for (int link = 0; link < kMostLinks; ++link) {
    for (const Resource& resource : asked.graph.resources) {
      const auto is_held_ahead = [&](const Hold& hold) { return bool{is_ahead[hold.thread]}; };
      if (resource.kind == ResourceKind::Pool || std::ranges::none_of(resource.holds, is_held_ahead)) continue;
      for (const ThreadIndex waiter : resource.waiters) {
        if (!is_ahead[waiter] && is_lock(resource.kind)) behind.push_back(waiter);
        is_ahead[waiter] = true;
      }
    }
  }
  return behind;
}

// Readers that wait under the lock, a writer behind them, and behind that the readers who would answer.
Threads queued_readers(const WakerQuestion& asked, const Threads& behind) {
  const auto wants = [](std::string_view lock) {
    return [lock](const Thread& t) { return has_call(t.jdk_frames(), {{lock, ""}}); };
  };
  const bool is_convoy =
      !asked.waiter.reading.timed && asked.scene.any(behind, wants("ReentrantReadWriteLock$WriteLock"));
  return is_convoy ? asked.scene.those(behind, wants("ReentrantReadWriteLock$ReadLock")) : Threads();
}

// The crowd behind a lock came for what its holder did. One thread that came for something else may be what it needs.
Threads odd_ones_out(const WakerQuestion& asked, const Threads& behind, bool is_sealed) {
  const Thread& waiter = asked.waiter;
  const Threads elsewhere = asked.scene.those(behind, [&](const Thread& thread) {
    return thread.place && waiter.place && !same_method(*thread.place, *waiter.place) && thread.family != waiter.family;
  });
  const auto groups = grouped(std::span(elsewhere), [&](ThreadIndex t) { return asked.scene.threads[t].family; });
  // A library that waits for its own I/O needs nothing from the application's threads.
  if (groups.empty() || groups.back().size() > 1 || (!is_sealed && !client_frames(waiter).empty())) return {};
  return groups.back();
}

}  // namespace

Threads wakers_by_standstill(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  if (!asked.scene.shows_every_thread() || waiter.reading.is_exiting || waiter.reading.retries) return {};
  const Stack jdk = waiter.jdk_frames();
  if (Threads exiting = callers_of_exit(asked); !exiting.empty()) return exiting;
  // No task queues for a thread in an executor that starts one for each.
  if (has_class_with(jdk, "ThreadPerTaskExecutor")) return {};
  const bool needs_task = has_call(jdk, {{"FutureTask", "get"}}) || waiter.activity() == Activity::AwaitingExecutor;
  const bool is_sealed = !asked.scene.surroundings.may_deliver();
  const bool is_loop = waiter.reading.loop == Loop::Events;
  if (Threads ahead = back_for_more(asked); !ahead.empty()) return ahead;
  const Threads behind = blocked_behind(asked);
  if (Threads readers = queued_readers(asked, behind); !readers.empty()) return readers;
  if (is_sealed || is_loop || waiter.history.lasts()) {
    if (Threads odd = odd_ones_out(asked, behind, is_sealed); !odd.empty()) return odd;
  }
  if (!waiter.reading.awaits_result() && waiter.activity() != Activity::Putting) return {};
  if (Threads consumers = consumers_among_waiters(asked); !consumers.empty()) return consumers;

  const Stack client = client_frames(waiter);
  const bool is_direct = client.empty() && waiter.in_application;
  const bool calls_own_library =
      !client.empty() && waiter.in_application && has_party_below_place(waiter, party_of(client.front().class_name));
  if (is_loop && (is_direct || calls_own_library))
    return asked.scene.those(asked.signal.waiters, [](const Thread& t) { return t.reading.loop == Loop::Events; });
  // A library that has threads of its own needs nobody else's timer.
  const bool needs_own_thread = calls_own_library &&
                                party_of(foot_of(waiter.stack)->class_name) == party_of(client.front().class_name) &&
                                !asked.scene.surroundings.has_io_loop && !asked.scene.surroundings.has_reader;
  if (needs_task || needs_own_thread || (is_sealed && (is_direct || calls_own_library))) return starved_workers(asked);
  return {};
}

Threads wakers_by_blocked_loop(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  if (!waiter.reading.awaits_result() || !client_frames(waiter).empty()) return {};
  return asked.others(
      [](const Thread& t) { return t.reading.loop == Loop::Events && !t.gets_on() && t.reading.awaits_result(); });
}

}  // namespace dumpsleuth
