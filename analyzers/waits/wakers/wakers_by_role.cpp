#include <algorithm>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/main_thread.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/wakers/waker_guesses.h"

namespace dumpsleuth {
namespace {

bool runs_future_task(const Thread& thread) { return has_call(thread.stack, {{"FutureTask", "run"}}); }

// The only thread that a class has made for itself has called the application, which now waits in that very class.
bool is_called_back_by_own_server(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  const Frame* foot = foot_of(waiter.stack);
  const Family* family = asked.scene.family_of(waiter);
  return foot != nullptr && !waiter.reading.is_main && family != nullptr && family->members.size() == 1 &&
         (waiter.activity() == Activity::Putting || waiter.reading.awaits_result()) &&
         outer_class(foot->class_name) == outer_class(client_frames(waiter).front().class_name) &&
         std::ranges::none_of(asked.scene.threads, [&](const Thread& other) {
           const Frame* own = &other != &waiter ? foot_of(other.stack) : nullptr;
           return own != nullptr && outer_class(own->class_name) == outer_class(foot->class_name);
         });
}

// A class joins the thread that it has started.
Threads threads_of_same_class(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  if (waiter.activity() != Activity::Joining || !waiter.in_application || is_plumbing(*waiter.place)) return {};
  const auto is_started_by_it = [&](const Thread& thread) {
    const Frame* foot = foot_of(thread.stack);
    return foot != nullptr && !thread.reading.is_main && !foot->method.starts_with("lambda$main") &&
           outer_class(foot->class_name) == outer_class(waiter.place->class_name);
  };
  Threads busy = asked.others(is_started_by_it);
  if (!busy.empty() || !stops(*waiter.place)) return busy;
  // One that waits for work does not see the flag that tells it to stop.
  return asked.scene.threads_where([&](const Thread& thread) {
    return thread.is_idle() && is_started_by_it(thread) &&
           foot_of(thread.stack)->class_name.starts_with(waiter.place->class_name);
  });
}

Threads shutdown_hooks(const WakerQuestion& asked) {
  const Thread& exiting = asked.waiter;
  const auto is_hook = [&](const Thread& thread) {
    if (&thread == &exiting || thread.reading.is_exiting || thread.reading.runs_task || thread.stack.empty())
      return false;
    const bool has_ages = thread.dumped != nullptr && thread.dumped->age_seconds && exiting.dumped != nullptr &&
                          exiting.dumped->age_seconds && !exiting.place && exiting.name != "DestroyJavaVM";
    if (has_ages) return *thread.dumped->age_seconds <= *exiting.dumped->age_seconds && thread.place.has_value();
    return has_word(thread.name, {"hook", "shutdown"}) ||
           (!thread.is_idle() && (thread.name.starts_with("Thread-") || std::ranges::any_of(thread.callers(), stops)));
  };
  const Threads hooks = asked.scene.threads_where(is_hook);
  return !hooks.empty() ? hooks
                        : asked.others([](const Thread& t) { return !t.reading.is_exiting && !t.reading.runs_task; });
}

// Those that start in the class of this call.
Threads own_threads_of(const Frame& call, const WakerQuestion& asked) {
  return asked.others([&](const Thread& thread) {
    const Frame* foot = foot_of(thread.stack);
    return foot != nullptr && outer_class(foot->class_name) == outer_class(call.class_name);
  });
}

// The library's own threads, where they are not at rest.
Threads library_threads(const WakerQuestion& asked, const Frame& client) {
  const Thread& waiter = asked.waiter;
  const std::string_view party = party_of(client.class_name);
  if (Threads of_class = own_threads_of(client, asked); !of_class.empty()) return of_class;
  return asked.others([&](const Thread& thread) {
    const bool is_fellow = thread.family == waiter.family && !thread.gets_on();
    const bool is_own = party_of_foot(thread.stack) == party ||
                        (thread.reading.loop == Loop::Events && has_party_below_place(thread, party));
    // That the library's threads are at work on other calls says nothing of one that has lasted.
    const bool is_elsewhere = waiter.history.lasts() && thread.history.has_moved() && !runs_job_of(waiter, thread);
    return is_own && !is_fellow && !is_elsewhere && thread.reading.reason != Reason::InRequest;
  });
}

// Threads of the application that may be at work for the waiter.
Threads colleagues(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  const bool is_crowd = asked.signal.waiters.size() >= kCrowd;
  const bool wants_stage = has_call(waiter.jdk_frames(), {{"CompletableFuture", ""}});
  return asked.others([&](const Thread& thread) {
    const bool waits_for_signal =
        thread.reading.is_suspended() && !thread.history.is_passing && thread.reading.borrows_from == nullptr;
    if (thread.reading.is_main || thread.reading.is_periodic || names_a_watcher(thread.name) || !thread.place)
      return false;
    if (waiter.reading.is_main) return thread.in_application;
    // Had it been at work for this, there would have been room or an answer by now.
    const bool is_urgent = waiter.activity() == Activity::Putting || waiter.reading.reason == Reason::InRequest;
    if (is_urgent && waiter.history.has_lasted(kHungSeconds) && thread.gets_on() &&
        thread.history.motion != Motion::Burns)
      return false;
    if (waits_for_signal || thread.reading.awaits_owner() || thread.reading.borrows_from != nullptr) return false;
    const bool is_family = thread.family == waiter.family && waiter.family != Thread::kNoFamily;
    if (is_family || thread.reading.reason == Reason::InRequest) {
      return !thread.history.has_moved() && waiter.place &&
             has_call(thread.stack, {{waiter.place->class_name, waiter.place->method}});
    }
    const bool is_in_same_class =
        waiter.place && !is_plumbing(*waiter.place) && std::ranges::any_of(thread.callers(), [&](const Frame& frame) {
          return outer_class(frame.class_name) == outer_class(waiter.place->class_name) &&
                 !frame.method.starts_with("lambda$main");
        });
    if (is_in_same_class || share_a_word(thread.name, waiter.name)) return true;
    if (wants_stage && has_class_with(thread.stack, "CompletableFuture$Async")) return true;
    const bool is_joined = waiter.activity() == Activity::Joining || waiter.activity() == Activity::Putting;
    return thread.in_application && !is_crowd &&
           (is_joined ? !thread.reading.runs_task || waiter.activity() == Activity::Putting : thread.reading.runs_task);
  });
}

}  // namespace

Threads wakers_by_role(const WakerQuestion& asked) {
  const Thread& waiter = asked.waiter;
  const Stack jdk = waiter.jdk_frames();
  if (waiter.reading.retries) return {};
  if (waiter.reading.is_exiting) return shutdown_hooks(asked);
  if (waiter.reading.awaits_user_interface) {
    return asked.others([](const Thread& t) { return t.reading.loop == Loop::UserInterface; });
  }
  if (Threads own = threads_of_same_class(asked); !own.empty()) return own;
  if (waiter.activity() == Activity::AwaitingExecutor || has_call(jdk, {{"ExecutorCompletionService", ""}})) {
    return asked.others([](const Thread& t) { return t.reading.runs_task && t.reading.reason != Reason::InRequest; });
  }
  if (has_call(jdk, {{"FutureTask", "get"}})) return asked.others(runs_future_task);
  if (has_call(jdk, {{"ForkJoinTask", ""}}) && !has_call(jdk, {{"CompletableFuture", ""}}) &&
      !waiter.callers().empty()) {
    return asked.others([](const Thread& t) { return has_call(t.stack, {{"ForkJoinTask", "doExec"}}); });
  }
  if (!waiter.callers().empty() && takes_delivery(waiter.callers().front())) {
    if (Threads own = own_threads_of(waiter.callers().front(), asked); !own.empty()) return own;
  }
  const Stack client = client_frames(waiter);
  const bool is_shutting_down = std::ranges::any_of(client, shuts_down);
  if (client.empty() || !(waiter.in_application || is_shutting_down)) return colleagues(asked);
  if (is_called_back_by_own_server(asked)) return {asked.signal.waiters.front()};
  Threads servers = library_threads(asked, client.front());
  // A future that is no more than that is completed by the application's own tasks.
  const bool is_thin = std::ranges::all_of(client, [](const Frame& f) { return is_lifecycle(f) || awaits_result(f); });
  return servers.empty() && is_thin ? colleagues(asked) : servers;
}

}  // namespace dumpsleuth
