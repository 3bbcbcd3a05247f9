#include "analyzers/judge/signs.h"

#include <algorithm>
#include <functional>
#include <map>

#include "analyzers/grouping.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/main_thread.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

constexpr double kFeltSeconds = 4;

class SignReader {
 public:
  SignReader(const Docket& docket, const Part& part)
      : scene_(docket.scene),
        graph_(docket.graph),
        part_(part),
        stuck_(part.stuck.empty() ? part.waiters : part.stuck),
        behind_(part.stuck.empty() ? 0 : threads_behind(scene_, part).size()),
        whole_family_(largest_family_taken()) {}

  Sign sign() const {
    if (scene_.any(stuck_, [](const Thread& t) { return t.dumped != nullptr && t.dumped->reported_stuck; }))
      return Sign::Reported;
    if (scene_.any(stuck_, [&](const Thread& t) { return t.history.has_lasted(kHungSeconds) && must_end(t); }))
      return Sign::Lasted;
    if (has_lasted_with_others_behind()) return Sign::LastedWithOthersBehind;
    if (nobody_reaches()) return Sign::NobodyReaches;
    if (scene_.any(stuck_, loop_awaits_result)) return Sign::LoopWaits;
    // What follows is for one look, and dumps that show no more than the same place each time say as much.
    if (scene_.any(stuck_, [](const Thread& t) { return t.history.motion == Motion::Recurs; }) &&
        whole_family_ < kCrowd)
      return Sign::None;
    if (takes_every_worker()) return Sign::EveryWorker;
    if (has_no_timeouts()) return Sign::NoTimeouts;
    if (is_lifelong()) return Sign::Lifelong;
    return nobody_runs() ? Sign::NobodyRuns : Sign::None;
  }

 private:
  template <typename Predicate>
  bool has_resource(Predicate holds) const {
    return std::ranges::any_of(part_.resources, [&](ResourceIndex index) { return holds(graph_.resources[index]); });
  }
  bool has_kind(ResourceKind kind) const {
    return has_resource([&](const Resource& resource) { return resource.kind == kind; });
  }
  bool has_backlog() const { return has_resource(std::mem_fn(&Resource::has_backlog)); }

  // The size of the largest family of workers that is wholly held up, mostly in this part.
  std::size_t largest_family_taken() const {
    std::vector<ThreadIndex> members = part_.waiters;
    append(members, part_.stuck);
    sort_unique(members);
    std::map<std::uint32_t, std::size_t> counts;
    for (const ThreadIndex thread : members) ++counts[scene_.threads[thread].family];
    counts.erase(Thread::kNoFamily);
    std::size_t largest = 0;
    for (const auto& [index, count] : counts) {
      const Family& family = scene_.families[index];
      const bool is_taken = family.takes_tasks && family.idle == 0 && count * 2 > family.members.size() &&
                            !scene_.any(family.members, std::mem_fn(&Thread::gets_on));
      if (is_taken && scene_.shows_every_thread()) largest = std::max(largest, family.members.size());
    }
    return largest;
  }

  // Whether a long wait of this thread is a fault by itself. Libraries' own threads rest in more ways than can be
  // known.
  bool must_end(const Thread& thread) const {
    if (behind_ > 0 || has_backlog() || thread.reading.reason == Reason::InRequest ||
        thread.reading.reason == Reason::InCallback)
      return true;
    if (!thread.in_application || (!is_at_home(scene_, thread) && thread.is_daemon == true))
      return thread.reading.writes;
    const Resource* awaited = graph_.awaited_by(&thread - scene_.threads.data());
    if (thread.reading.reason == Reason::UnclearShape) {
      const bool is_shown_to_wait =
          awaited != nullptr && (awaited->waker == Waker::Peer || awaited->waker == Waker::Nobody);
      if (thread.reading.is_main)
        return is_shown_to_wait || !(scene_.surroundings.may_deliver() || others_are_active());
      return is_shown_to_wait || (thread.reading.awaits_result() && thread.is_daemon != true) || whole_family_ > 1;
    }
    if (thread.activity() == Activity::Process) return !drains_a_pipe();
    if (thread.activity() == Activity::Native)
      return thread.reading.runs_task || stuck_.size() > 1 || hands_over(thread.stack.front()) ||
             asks(thread.stack.front());
    // A `main` waits for the whole program, which is at work as long as anything is.
    const bool awaits_program = may_await_whole_program(thread) && thread.activity() != Activity::AwaitingFuture;
    const bool has_asked = std::ranges::any_of(client_frames(thread), asks);
    const bool is_stopping = std::ranges::any_of(thread.callers(), shuts_down);
    return thread.reading.is_in_task() && !(awaits_program && others_are_active(has_asked || is_stopping));
  }

  // A timer that wakes is active too, though not in earnest.
  bool others_are_active(bool in_earnest = false) const {
    constexpr double kEarnestShare = 0.002;
    return std::ranges::any_of(scene_.threads, [&](const Thread& thread) {
      const Family* family = scene_.family_of(thread);
      const bool does_work = thread.in_application || (family != nullptr && family->takes_tasks);
      if (in_earnest && thread.is_idle() && !thread.history.was_busy && !(thread.history.cpu_share >= kEarnestShare))
        return false;
      return thread.history.is_active && does_work && !thread.reading.is_main && !only_watches(thread);
    });
  }

  bool drains_a_pipe() const {
    return std::ranges::any_of(scene_.threads, [](const Thread& thread) {
      return thread.activity() == Activity::Pipe && !thread.reading.writes && !thread.reading.is_main &&
             thread.history.is_active;
    });
  }

  bool has_lasted_with_others_behind() const {
    constexpr std::size_t kTellingWorkers = 4;
    return scene_.any(stuck_, [&](const Thread& thread) {
      const bool has_lasted = thread.history.has_lasted(scene_.seconds > 0 ? kFeltSeconds : 0);
      const bool is_felt = behind_ >= kTellingWaiters || whole_family_ >= kTellingWorkers || has_backlog() ||
                           (thread.reading.loop != Loop::None && thread.reading.is_in_task()) ||
                           has_kind(ResourceKind::Pool);
      return has_lasted &&
             (is_felt || scene_.any(part_.waiters, [](const Thread& t) { return t.reading.loop != Loop::None; }));
    });
  }

  static bool loop_awaits_result(const Thread& thread) {
    return thread.reading.loop == Loop::Events && thread.reading.is_in_task() && thread.reading.awaits_result();
  }

  bool nobody_reaches() const {
    return has_resource([&](const Resource& resource) {
      return resource.waker == Waker::Nobody &&
             scene_.any(resource.waiters, [](const Thread& t) { return t.reading.is_in_task(); });
    });
  }

  bool takes_every_worker() const {
    if (has_resource([&](const Resource& resource) {
          return resource.kind == ResourceKind::Carriers && are_pinned_twice(resource);
        }))
      return true;
    // Under load a pool is always full, and all the other workers queue for it.
    if (has_kind(ResourceKind::Pool)) return false;
    constexpr std::size_t kWorkersBehindOne = 8;
    return whole_family_ >= kCrowd || (whole_family_ >= kWorkersBehindOne && behind_ > 0 && stuck_.size() == 1);
  }

  // A jstack names the thread on each carrier, and a later list of virtual threads finds the same ones pinned.
  bool are_pinned_twice(const Resource& carriers) const {
    return std::ranges::all_of(carriers.holds, [&](const Hold& hold) {
      const Thread& pinned = scene_.threads[hold.thread];
      return pinned.is_virtual &&
             std::ranges::any_of(scene_.dump != nullptr ? scene_.dump->threads : std::span<const DumpedThread>(),
                                 [&](const DumpedThread& carrier) {
                                   return pinned.id && carrier.carried_id == pinned.id &&
                                          (pinned.dump != scene_.dump || pinned.history.seen_twice);
                                 });
    });
  }

  bool has_no_timeouts() const {
    const auto waits_for_ever = [](const Thread& thread) {
      const SocketWait::Limit limit = thread.socket.limit;
      return (limit == SocketWait::Limit::None || limit == SocketWait::Limit::QueryTimeout) &&
             !thread.history.has_moved() && !thread.moved;
    };
    // One worker on a long task, with more queued, is what a single-threaded executor is for.
    const bool is_much =
        has_kind(ResourceKind::Pool) || behind_ >= kTellingWaiters || (has_backlog() && stuck_.size() > 1);
    const bool is_known = !has_resource(std::mem_fn(&Resource::is_guessed));
    return scene_.heap != nullptr && is_much && is_known && scene_.all(stuck_, waits_for_ever);
  }

  bool is_lifelong() const {
    constexpr double kOldSeconds = 20;
    const auto is_in_first_call = [&](const Thread& t) {
      return t.has_waited_all_its_life(kOldSeconds) && !t.reading.runs_task && t.reading.is_in_task() && must_end(t);
    };
    const std::size_t waiting =
        scene_.those(threads_behind(scene_, part_), [](const Thread& t) { return t.has_waited_all_its_life(); }).size();
    return (stuck_.size() >= 2 && scene_.all(stuck_, is_in_first_call)) ||
           (waiting >= kTellingWaiters && waiting == behind_);
  }

  bool nobody_runs() const {
    const auto is_at_work = [](const Thread& t) {
      return !only_watches(t) &&
             (t.gets_on() || t.disposition == Disposition::Outside || t.disposition == Disposition::Spinning);
    };
    const auto could_signal = [&](const Thread& t) { return t.in_application && is_at_work(t); };
    const auto waits_untimed = [](const Thread& t) {
      return t.disposition == Disposition::Waiting && !t.reading.timed;
    };
    if ((behind_ < 2 && whole_family_ < 2) || !scene_.all(stuck_, waits_untimed) || !scene_.shows_every_thread() ||
        scene_.hides_virtual_threads || std::ranges::any_of(scene_.threads, could_signal)) {
      return false;
    }
    const Surroundings& around = scene_.surroundings;
    if (!around.may_deliver() && !around.listens) return true;
    // A server with no worker left gets nothing from its clients, and no loop or timer ends a task that needs a thread.
    constexpr std::size_t kTellingWorkers = 4;
    const auto needs_thread = [](const Thread& t) { return has_call(t.jdk_frames(), {{"FutureTask", "get"}}); };
    return whole_family_ >= kTellingWorkers && std::ranges::none_of(scene_.threads, is_at_work) &&
           (scene_.all(stuck_, needs_thread) || !(around.has_client_loop || around.has_reader || around.has_timer));
  }

  const Scene& scene_;
  const WaitGraph& graph_;
  const Part& part_;
  std::span<const ThreadIndex> stuck_;
  std::size_t behind_;
  std::size_t whole_family_;
};

}  // namespace

std::vector<ThreadIndex> threads_behind(const Scene& scene, const Part& part) {
  return filtered(part.waiters, [&](ThreadIndex waiter) {
    const Thread& thread = scene.threads[waiter];
    return !std::ranges::binary_search(part.stuck, waiter) && !thread.is_idle() && !may_await_whole_program(thread);
  });
}

Sign sign_of_hang(const Docket& docket, const Part& part) { return SignReader(docket, part).sign(); }

}  // namespace dumpsleuth
