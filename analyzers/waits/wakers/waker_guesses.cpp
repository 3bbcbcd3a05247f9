#include <algorithm>

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/second_requests.h"
#include "analyzers/waits/waits.h"

// Without a heap, or where it shows nobody, the stacks still suggest who is to end a wait.
namespace dumpsleuth {
namespace {

// Enough to tell whether any of them can proceed, and bounded however many threads there are.
constexpr std::size_t kMostGuessedWakers = 200;

bool has_party_below_place(const Thread& thread, std::string_view party) {
  if (!thread.in_application) return party_of_foot(thread.stack) == party;
  return std::any_of(std::ranges::find(thread.stack, *thread.place), thread.stack.end(),
                     [&](const Frame& frame) { return party_of(frame.class_name) == party; });
}

bool runs_future_task(const Thread& thread) { return has_call(thread.stack, {{"FutureTask", "run"}}); }

class WakerGuesser {
 public:
  explicit WakerGuesser(Investigation& investigation) : scene_(investigation.scene), graph_(investigation.graph) {
    // Threads with one stack and one wait are all alike, so a few of them stand for the rest.
    std::unordered_map<const Frame*, std::size_t> alike;
    busy_ = scene_.threads_where([&](const Thread& thread) {
      return !thread.is_idle() && !thread.stack.empty() && ++alike[thread.stack.data()] <= kMostGuessedWakers;
    });
  }

  void guess_all() {
    std::vector<ResourceIndex> open;
    for (ResourceIndex index = 0; index < graph_.resources.size(); ++index) {
      const Resource& resource = graph_.resources[index];
      const bool is_settled = resource.waker == Waker::Peer || resource.waker == Waker::Nobody;
      if (is_signal(resource.kind) && resource.holders_unknown && !is_settled) open.push_back(index);
    }
    // Those that close a cycle come last, since they look at the edges of the others.
    for (const auto guess : {&WakerGuesser::by_role, &WakerGuesser::by_standstill, &WakerGuesser::by_blocked_loop}) {
      for (const ResourceIndex index : open) {
        Resource& signal = graph_.resources[index];
        if (signal.holds.empty()) settle((this->*guess)(signal), signal);
      }
    }
  }

 private:
  using Threads = std::vector<ThreadIndex>;

  void settle(const Threads& wakers, Resource& signal) const {
    if (wakers.empty()) return;
    signal.add_holds(wakers, Basis::Guessed);
    for (Hold& hold : signal.holds) hold.serves = scene_.threads[hold.thread].reading.loop == Loop::Events;
    signal.may_free = signal.is_stranded = false;
  }

  const Thread& waiter_of(const Resource& signal) const { return scene_.threads[signal.waiters.front()]; }

  template <typename Predicate>
  Threads others(const Resource& signal, Predicate is_wanted) const {
    Threads chosen;
    for (const ThreadIndex index : busy_) {
      if (chosen.size() == kMostGuessedWakers) break;
      if (graph_.awaited_by(index) != &signal && is_wanted(scene_.threads[index])) chosen.push_back(index);
    }
    return chosen;
  }

  // The threads whose stacks show that they do what the wait is for.
  Threads by_role(const Resource& signal) const {
    const Thread& waiter = waiter_of(signal);
    const Stack jdk = waiter.jdk_frames();
    if (waiter.reading.is_exiting) return shutdown_hooks(signal);
    if (waiter.reading.awaits_user_interface) {
      return others(signal, [](const Thread& t) { return t.reading.loop == Loop::UserInterface; });
    }
    if (Threads own = threads_of_same_class(signal); !own.empty()) return own;
    if (waiter.activity() == Activity::AwaitingExecutor || has_call(jdk, {{"ExecutorCompletionService", ""}})) {
      return others(signal,
                    [](const Thread& t) { return t.reading.runs_task && t.reading.reason != Reason::InRequest; });
    }
    if (has_call(jdk, {{"FutureTask", "get"}})) return others(signal, runs_future_task);
    if (has_call(jdk, {{"ForkJoinTask", ""}}) && !has_call(jdk, {{"CompletableFuture", ""}}) &&
        !waiter.callers().empty()) {
      return others(signal, [](const Thread& t) { return has_call(t.stack, {{"ForkJoinTask", "doExec"}}); });
    }
    const Stack client = client_frames(waiter);
    if (client.empty() || !waiter.in_application) return colleagues(signal);
    Threads servers = library_threads(signal, client.front());
    // A future that is no more than that is completed by the application's own tasks.
    const bool is_thin =
        std::ranges::all_of(client, [](const Frame& f) { return is_lifecycle(f) || awaits_result(f); });
    return servers.empty() && is_thin ? colleagues(signal) : servers;
  }

  // A class joins the thread that it has started.
  Threads threads_of_same_class(const Resource& signal) const {
    const Thread& waiter = waiter_of(signal);
    if (waiter.activity() != Activity::Joining || !waiter.in_application || is_plumbing(*waiter.place)) return {};
    return others(signal, [&](const Thread& thread) {
      const Frame* foot = foot_of(thread.stack);
      return foot != nullptr && !thread.reading.is_main && !foot->method.starts_with("lambda$main") &&
             outer_class(foot->class_name) == outer_class(waiter.place->class_name);
    });
  }

  Threads shutdown_hooks(const Resource& signal) const {
    const Thread& exiting = waiter_of(signal);
    const auto is_hook = [&](const Thread& thread) {
      if (&thread == &exiting || thread.reading.is_exiting || thread.reading.runs_task || thread.stack.empty())
        return false;
      const bool has_ages = thread.dumped != nullptr && thread.dumped->age_seconds && exiting.dumped != nullptr &&
                            exiting.dumped->age_seconds && !exiting.place && exiting.name != "DestroyJavaVM";
      if (has_ages) return *thread.dumped->age_seconds <= *exiting.dumped->age_seconds && thread.place.has_value();
      return has_word(thread.name, {"hook", "shutdown"}) ||
             (!thread.is_idle() &&
              (thread.name.starts_with("Thread-") || std::ranges::any_of(thread.callers(), stops)));
    };
    const Threads hooks = scene_.threads_where(is_hook);
    return !hooks.empty()
               ? hooks
               : others(signal, [](const Thread& t) { return !t.reading.is_exiting && !t.reading.runs_task; });
  }

  // The library's own threads, where they are not at rest.
  Threads library_threads(const Resource& signal, const Frame& client) const {
    const Thread& waiter = waiter_of(signal);
    const std::string_view party = party_of(client.class_name);
    Threads of_class = others(signal, [&](const Thread& thread) {
      const Frame* foot = foot_of(thread.stack);
      return foot != nullptr && outer_class(foot->class_name) == outer_class(client.class_name);
    });
    if (!of_class.empty()) return of_class;
    return others(signal, [&](const Thread& thread) {
      const bool is_fellow = thread.family == waiter.family && !thread.gets_on();
      const bool is_own = party_of_foot(thread.stack) == party ||
                          (thread.reading.loop == Loop::Events && has_party_below_place(thread, party));
      // That the library's threads are at work on other calls says nothing of one that has lasted.
      const bool is_elsewhere = waiter.history.lasts() && thread.history.has_moved();
      return is_own && !is_fellow && !is_elsewhere && thread.reading.reason != Reason::InRequest;
    });
  }

  // Threads of the application that may be at work for the waiter.
  Threads colleagues(const Resource& signal) const {
    const Thread& waiter = waiter_of(signal);
    const bool is_crowd = signal.waiters.size() >= kCrowd;
    const bool wants_stage = has_call(waiter.jdk_frames(), {{"CompletableFuture", ""}});
    return others(signal, [&](const Thread& thread) {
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
             (is_joined ? !thread.reading.runs_task || waiter.activity() == Activity::Putting
                        : thread.reading.runs_task);
    });
  }

  // Nobody is at work for the wait, so it may be for one of the threads that wait in turn.
  Threads by_standstill(const Resource& signal) const {
    const Thread& waiter = waiter_of(signal);
    if (!scene_.shows_every_thread() || waiter.reading.is_exiting) return {};
    const Stack jdk = waiter.jdk_frames();
    // No task queues for a thread in an executor that starts one for each.
    if (has_class_with(jdk, "ThreadPerTaskExecutor")) return {};
    const bool needs_task = has_call(jdk, {{"FutureTask", "get"}}) || waiter.activity() == Activity::AwaitingExecutor;
    const bool is_sealed = !scene_.surroundings.may_deliver();
    const bool is_loop = waiter.reading.loop == Loop::Events;
    if (Threads ahead = back_for_more(waiter); !ahead.empty()) return ahead;
    const Threads behind = blocked_behind(signal);
    if (Threads readers = queued_readers(signal, behind); !readers.empty()) return readers;
    if (is_sealed || is_loop || waiter.history.lasts()) {
      if (Threads odd = odd_ones_out(signal, behind, is_sealed); !odd.empty()) return odd;
    }
    if (!waiter.reading.awaits_result() && waiter.activity() != Activity::Putting) return {};

    const Stack client = client_frames(waiter);
    const bool is_direct = client.empty() && waiter.in_application;
    const bool calls_own_library =
        !client.empty() && waiter.in_application && has_party_below_place(waiter, party_of(client.front().class_name));
    if (is_loop && (is_direct || calls_own_library))
      return scene_.those(signal.waiters, [](const Thread& t) { return t.reading.loop == Loop::Events; });
    // A library that has threads of its own needs nobody else's timer.
    const bool needs_own_thread = calls_own_library &&
                                  party_of(foot_of(waiter.stack)->class_name) == party_of(client.front().class_name) &&
                                  !scene_.surroundings.has_io_loop && !scene_.surroundings.has_reader;
    if (needs_task || needs_own_thread || (is_sealed && (is_direct || calls_own_library)))
      return starved_workers(signal);
    return {};
  }

  // A home-made lock is a signal that is waited for in a method of such a name.
  Threads back_for_more(const Thread& waiter) const {
    if (waiter.callers().empty() || !has_word(waiter.callers().front().method, {"lock", "acquire", "enter"})) return {};
    return asking_again(scene_, scene_.those(busy_, [&](const Thread& thread) {
      return thread.reading.is_suspended() && !thread.callers().empty() &&
             same_method(thread.callers().front(), waiter.callers().front());
    }));
  }

  // Every worker of an executor waits for a result, so no task that is queued there can run.
  Threads starved_workers(const Resource& signal) const {
    Threads workers;
    for (const Family& family : scene_.families) {
      const auto is_starved = [](const Thread& thread) {
        return (thread.reading.awaits_result() || thread.activity() == Activity::Putting) &&
               thread.reading.is_in_task() && !thread.history.is_passing;
      };
      if (!family.takes_tasks || family.server != nullptr || !scene_.all(family.members, is_starved)) continue;
      workers.insert(workers.end(), family.members.begin(), family.members.end());
    }
    // A lone worker that waits is ordinary, unless it has lasted.
    if (workers.size() == 1 && !scene_.threads[workers.front()].history.lasts() && signal.waiters.size() == 1)
      return {};
    // Each signal gets them all, so with very many a sample must do for those that only wait behind them.
    if (!std::ranges::count(workers, signal.waiters.front()))
      workers.resize(std::min(workers.size(), kMostGuessedWakers));
    return workers;
  }

  // The threads that wait, directly or not, for a waiter of the signal.
  Threads blocked_behind(const Resource& signal) const {
    std::vector<bool> is_ahead(scene_.threads.size());
    for (const ThreadIndex waiter : signal.waiters) is_ahead[waiter] = true;
    Threads behind;
    constexpr int kMostLinks = 3;
    for (int link = 0; link < kMostLinks; ++link) {
      for (const Resource& resource : graph_.resources) {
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
  Threads queued_readers(const Resource& signal, const Threads& behind) const {
    const auto wants = [](std::string_view lock) {
      return [lock](const Thread& t) { return has_call(t.jdk_frames(), {{lock, ""}}); };
    };
    const bool is_convoy =
        !waiter_of(signal).reading.timed && scene_.any(behind, wants("ReentrantReadWriteLock$WriteLock"));
    return is_convoy ? scene_.those(behind, wants("ReentrantReadWriteLock$ReadLock")) : Threads();
  }

  // The crowd behind a lock came for what its holder did. One thread that came for something else may be what it needs.
  Threads odd_ones_out(const Resource& signal, const Threads& behind, bool is_sealed) const {
    const Thread& waiter = waiter_of(signal);
    const Threads elsewhere = scene_.those(behind, [&](const Thread& thread) {
      return thread.place && waiter.place && !same_method(*thread.place, *waiter.place) &&
             thread.family != waiter.family;
    });
    const auto groups = grouped(std::span(elsewhere), [&](ThreadIndex t) { return scene_.threads[t].family; });
    // A library that waits for its own I/O needs nothing from the application's threads.
    if (groups.empty() || groups.back().size() > 1 || (!is_sealed && !client_frames(waiter).empty())) return {};
    return groups.back();
  }

  // While a loop waits for itself, nothing that it should deliver comes to anybody.
  Threads by_blocked_loop(const Resource& signal) const {
    const Thread& waiter = waiter_of(signal);
    if (!waiter.reading.awaits_result() || !client_frames(waiter).empty()) return {};
    return others(signal, [](const Thread& t) {
      return t.reading.loop == Loop::Events && !t.gets_on() && t.reading.awaits_result();
    });
  }

  const Scene& scene_;
  WaitGraph& graph_;
  Threads busy_;
};

}  // namespace

void guess_wakers(Investigation& investigation) { WakerGuesser(investigation).guess_all(); }

}  // namespace dumpsleuth
