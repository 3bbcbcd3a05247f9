#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analyzers/java/names.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/scene/application.h"
#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/pools/second_borrow.h"
#include "analyzers/waits/waits.h"

// For each awaited pool with unknown holders, guesses: the threads inside its client library, the waiters that seem to
// have borrowed before, and the threads busy in the code that borrows. With none of these, nothing is guessed.
namespace dumpsleuth {
namespace {

// The pools of one type are guessed together: stacks do not tell which of them a thread has borrowed from.
class PoolTypeGuess {
 public:
  PoolTypeGuess(const Scene& scene, const WaitGraph& graph, std::span<const ResourceIndex> pools)
      : scene_(scene), graph_(graph), pools_(pools.size()), flavour_(graph.resources[pools.front()].pool->flavour) {
    std::set<const Frame*> seen;
    for (const ResourceIndex pool : pools) {
      for (const ThreadIndex waiter : graph.resources[pool].waiters) {
        waiters_.push_back(waiter);
        if (seen.insert(scene.threads[waiter].stack.data()).second) note_borrower(scene.threads[waiter]);
      }
    }
  }

  // With `takes_any`, any busy thread of the application will do when there is no better sign.
  std::vector<ThreadIndex> holders(bool takes_any) {
    std::vector<ThreadIndex> in_client;
    std::vector<ThreadIndex> nested = inside_another_borrow(scene_, waiters_);
    std::vector<ThreadIndex> nearby;
    std::vector<ThreadIndex> in_any_task;
    std::vector<ThreadIndex> subscribers;
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
      const Thread& thread = scene_.threads[index];
      if (thread.is_idle() && thread.reading.reason != Reason::ReadsMessages) continue;
      if (keeps_house(thread)) continue;
      if (flavour_.is_subscriber(thread)) {
        subscribers.push_back(index);
        continue;
      }
      const Look look = looks_.get(thread.stack, [&](Stack stack) { return look_at(stack); });
      const Resource* awaited = graph_.awaited_by(index);
      const bool is_busy = thread.reading.runs_task || thread.activity() != Activity::Sleeping;
      if (awaited != nullptr && awaited->kind == ResourceKind::Pool) {
        if (look.borrows_again) nested.push_back(index);
      } else if (look.is_in_client && (thread.in_application || thread.reading.runs_task)) {
        in_client.push_back(index);
      } else if (thread.is_idle() || names_a_watcher(thread.name)) {
        continue;
      } else if (look.is_in_borrowing_class || (look.is_nearby && (thread.reading.runs_task || awaited != nullptr))) {
        nearby.push_back(index);
      } else if (is_busy && thread.in_application && thread.gets_on() && !thread.reading.is_main) {
        in_any_task.push_back(index);
      }
    }
    // A few subscribers are how a healthy pool looks too, so they do not explain where the other loans are.
    constexpr std::size_t kUsualCapacity = 8;
    if (subscribers.size() >= kUsualCapacity) in_client.insert(in_client.end(), subscribers.begin(), subscribers.end());
    // A weaker sign counts only when there is no stronger.
    if (in_client.empty() || scene_.any(nearby, [](const Thread& t) { return t.reading.in_transaction; })) {
      in_client.insert(in_client.end(), nearby.begin(), nearby.end());
    }
    in_client.insert(in_client.end(), nested.begin(), nested.end());
    if (in_client.empty()) in_client = past_another_borrow(scene_, waiters_, pools_ > 1 ? kHelperFrames + 1 : 1);
    const bool have_lasted = scene_.any(waiters_, [](const Thread& waiter) { return waiter.history.lasts(); });
    return in_client.empty() && !have_lasted && takes_any ? in_any_task : in_client;
  }

 private:
  struct Look {
    bool is_in_client = false;
    bool is_in_borrowing_class = false;
    bool is_nearby = false;  // Shares a class of the application with a waiter.
    bool borrows_again = false;
  };

  // The pool's own thread, between its rounds.
  bool keeps_house(const Thread& thread) const {
    const Frame* foot = foot_of(thread.stack);
    return thread.activity() == Activity::Sleeping && foot != nullptr && !thread.reading.is_main &&
           outer_class(simple_name(foot->class_name)) == outer_class(flavour_.type);
  }

  void note_borrower(const Thread& waiter) {
    const ApplicationFrames is_application(scene_, waiter.stack);
    for (const Frame& frame : waiter.stack) {
      if (is_application(frame)) application_classes_.insert(frame.class_name);
    }
    if (waiter.in_application) borrowing_classes_.insert(waiter.place->class_name);
  }

  Look look_at(Stack stack) const {
    Look look{.borrows_again = looks_like_second_borrow(scene_, stack)};
    look.is_in_client = std::ranges::any_of(flavour_.client_packages,
                                            [&](std::string_view package) { return has_class_with(stack, package); });
    for (const Frame& frame : stack) {
      // Every thread of a small program starts in its main class.
      if (frame.method == "main") continue;
      look.is_in_borrowing_class = look.is_in_borrowing_class || borrowing_classes_.contains(frame.class_name);
      look.is_nearby = look.is_nearby || application_classes_.contains(frame.class_name);
    }
    return look;
  }

  const Scene& scene_;
  const WaitGraph& graph_;
  std::size_t pools_;
  const PoolFlavour& flavour_;
  std::vector<ThreadIndex> waiters_;
  std::set<std::string_view> application_classes_;
  std::set<std::string_view> borrowing_classes_;
  PerStack<Look> looks_;
};

void apply_guess(std::span<const ThreadIndex> holders, bool may_be_lost, Resource& pool) {
  std::set<ThreadIndex> known;
  for (const Hold& hold : pool.holds) known.insert(hold.thread);
  const bool is_creating = std::ranges::any_of(pool.holds, &Hold::is_creating);
  for (const ThreadIndex thread : holders) {
    if (known.insert(thread).second) pool.holds.push_back({thread, Basis::Guessed});
  }
  // A heap has been searched for what leads to this pool, and no thread is even near the code that borrows.
  if (pool.pool->is_drained && pool.holds.empty() && pool.behind.empty() && may_be_lost) {
    pool.lost = pool.maybe_kept = static_cast<int>(pool.in_use.value_or(1));
    pool.holders_unknown = pool.may_free = pool.is_stranded = false;
    return;
  }
  // That nobody is seen with a loan is no sign of a leak: a waiter, a queued task or an unlisted thread may have it.
  pool.is_stranded = holders.empty() && !is_creating && !(pool.pool->is_read_by_shape && !pool.holds.empty());
  pool.may_free = pool.is_stranded;
  if (!pool.is_stranded) pool.gaps.insert(Gap::RestsOnGuess);
}

}  // namespace

void guess_pool_holders(Investigation& investigation) {
  WaitGraph& graph = investigation.graph;
  const bool sees_all = investigation.scene.heap_is_whole() && !investigation.scene.hides_virtual_threads;
  std::map<std::string_view, std::vector<ResourceIndex>> by_type;
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    if (resource.pool != nullptr && resource.holders_unknown && !resource.waiters.empty()) {
      by_type[resource.type].push_back(index);
    }
  }
  for (const auto& [type, pools] : by_type) {
    const Pool& first = *graph.resources[pools.front()].pool;
    const bool takes_any = !first.is_drained && (first.loans.empty() || !first.is_read_by_shape);
    std::vector<ThreadIndex> holders = PoolTypeGuess(investigation.scene, graph, pools).holders(takes_any);
    // Each pool gets them all, so with very many pools a sample must do: those at work, which come first.
    constexpr std::size_t kMostGuessedHolds = 100'000;
    holders.resize(std::min(holders.size(), std::max<std::size_t>(kMostGuessedHolds / pools.size(), 1)));
    for (const ResourceIndex index : pools) {
      Resource& pool = graph.resources[index];
      const bool serves = investigation.scene.any(pool.waiters, [](const Thread& t) { return t.gets_served(); });
      apply_guess(holders, sees_all && !serves, pool);
    }
  }
}

}  // namespace dumpsleuth
