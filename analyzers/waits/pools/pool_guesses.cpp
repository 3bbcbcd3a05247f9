#include "analyzers/waits/pools/pool_guesses.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analyzers/catalogue/libraries.h"

namespace dumpsleuth {
namespace {

// How many of the application's frames may be its wrapping of the pool.
constexpr std::size_t kHelperFrames = 3;

// The pools of one type are guessed together: stacks do not tell which of them a thread has borrowed from.
class PoolTypeGuess {
 public:
  PoolTypeGuess(const Scene& scene, const WaitGraph& graph, std::span<const ResourceIndex> pools)
      : scene_(scene), graph_(graph), flavour_(graph.resources[pools.front()].pool->flavour) {
    std::set<const Frame*> seen;
    for (const ResourceIndex pool : pools) {
      for (const ThreadIndex waiter : graph.resources[pool].waiters) {
        const Stack stack = scene.threads[waiter].stack;
        if (seen.insert(stack.data()).second) note_borrower(stack);
      }
    }
  }

  std::vector<ThreadIndex> holders() {
    std::vector<ThreadIndex> in_client;
    std::vector<ThreadIndex> nested;
    std::vector<ThreadIndex> nearby;
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
      const Thread& thread = scene_.threads[index];
      if (thread.activity() == Activity::Idle) continue;
      const Look look = looks_.get(thread.stack, [&](Stack stack) { return look_at(stack); });
      const Wait* wait = graph_.active_wait(index);
      if (wait != nullptr && graph_.resources[wait->resource].kind == ResourceKind::Pool) {
        if (look.borrows_again) nested.push_back(index);
      } else if (look.is_in_client && (look.has_application_frame || thread.reading.runs_task)) {
        in_client.push_back(index);
      } else if (look.is_nearby && (!thread.is_idle() || look.is_in_borrowing_class) &&
                 (look.is_in_borrowing_class || thread.reading.runs_task || wait != nullptr)) {
        nearby.push_back(index);
      }
    }
    // The weakest sign counts only when there is no other.
    if (in_client.empty()) in_client = std::move(nearby);
    in_client.insert(in_client.end(), nested.begin(), nested.end());
    return in_client;
  }

 private:
  struct Look {
    bool is_in_client = false;
    bool has_application_frame = false;
    bool is_in_borrowing_class = false;
    bool is_nearby = false;  // Shares a class of the application with a waiter.
    bool borrows_again = false;
  };

  void note_borrower(Stack stack) {
    bool is_innermost = true;
    for (const Frame& frame : stack) {
      if (!is_application_frame(frame)) continue;
      application_classes_.insert(frame.class_name);
      if (std::exchange(is_innermost, false)) borrowing_classes_.insert(frame.class_name);
    }
  }

  Look look_at(Stack stack) const {
    Look look{.borrows_again = looks_like_second_borrow(stack)};
    look.is_in_client = std::any_of(flavour_.client_packages.begin(), flavour_.client_packages.end(),
                                    [&](std::string_view package) { return has_class_with(stack, package); });
    for (const Frame& frame : stack) {
      look.has_application_frame = look.has_application_frame || is_application_frame(frame);
      look.is_in_borrowing_class = look.is_in_borrowing_class || borrowing_classes_.contains(frame.class_name);
      look.is_nearby = look.is_nearby || application_classes_.contains(frame.class_name);
    }
    return look;
  }

  const Scene& scene_;
  const WaitGraph& graph_;
  const PoolFlavour& flavour_;
  std::set<std::string_view> application_classes_;
  std::set<std::string_view> borrowing_classes_;
  PerStack<Look> looks_;
};

// Up to `most` of the application's frames, innermost first. Overloads that call each other count once.
std::vector<Frame> inner_application_frames(Stack stack, std::size_t most) {
  std::vector<Frame> frames;
  for (const Frame& frame : stack) {
    const bool is_overload = !frames.empty() && matches(frame, {frames.back().class_name, frames.back().method});
    if (frames.size() < most && !is_overload && is_application_frame(frame)) frames.push_back(frame);
  }
  return frames;
}

// Waiters at two lines of one method: those at the later one have passed the earlier. Further out than `depth`, two
// lines are more often two branches.
std::vector<ThreadIndex> past_another_borrow(const Scene& scene, std::span<const ThreadIndex> waiters,
                                             std::size_t depth) {
  std::map<std::pair<std::string_view, std::string_view>, int> first_line;
  std::set<const Frame*> seen;
  for (const ThreadIndex waiter : waiters) {
    const Stack stack = scene.threads[waiter].stack;
    if (!seen.insert(stack.data()).second) continue;
    for (const Frame& site : inner_application_frames(stack, depth)) {
      int& line = first_line.try_emplace({site.class_name, site.method}, site.line).first->second;
      line = std::min(line, site.line);
    }
  }
  const auto passed = [&](Stack stack) {
    const std::vector<Frame> sites = inner_application_frames(stack, depth);
    return std::any_of(sites.begin(), sites.end(), [&](const Frame& site) {
      return site.line > first_line.at({site.class_name, site.method});
    });
  };
  PerStack<bool> has_passed;
  std::vector<ThreadIndex> later;
  std::copy_if(waiters.begin(), waiters.end(), std::back_inserter(later),
               [&](ThreadIndex waiter) { return has_passed.get(scene.threads[waiter].stack, passed); });
  return later;
}

// Whether a method through which the application borrows has been entered twice.
bool reenters_borrowing_method(Stack stack) {
  const std::vector<Frame> frames = inner_application_frames(stack, stack.size());
  for (std::size_t site = 0; site < std::min(frames.size(), kHelperFrames); ++site) {
    if (has_call(Stack(frames).subspan(site + 1), {{frames[site].class_name, frames[site].method}})) return true;
  }
  return false;
}

void apply_guess(const Scene& scene, std::span<const ThreadIndex> holders, Resource& pool) {
  std::set<ThreadIndex> known;
  for (const Hold& hold : pool.holds) known.insert(hold.thread);
  const bool is_creating =
      std::any_of(pool.holds.begin(), pool.holds.end(), [](const Hold& h) { return h.is_creating; });
  for (const ThreadIndex thread : holders) {
    if (known.insert(thread).second) pool.holds.push_back({.thread = thread});
  }

  // Virtual threads that the dump leaves out could be the holders.
  const auto hides_thread = [](const Thread& thread) {
    return thread.is_virtual && thread.stack.empty() && thread.object;
  };
  // Nor is anything known of how another library's loans are used.
  const bool may_hide_holders = pool.pool->library == &kOtherPools || !scene.shows_every_thread() ||
                                std::any_of(scene.threads.begin(), scene.threads.end(), hides_thread);
  const bool looks_leaked = holders.empty() && !is_creating;
  if ((pool.holds.empty() && may_hide_holders) || (looks_leaked && scene.is_damaged())) {
    pool.is_stranded = true;
    return;
  }
  pool.is_guessed = true;
  pool.may_free = false;
  if (looks_leaked) pool.lost = 1;
}

}  // namespace

bool looks_like_second_borrow(Stack stack) {
  const auto transactions = std::count_if(stack.begin(), stack.end(), [](const Frame& frame) {
    return matches(frame, {"TransactionAspectSupport", "invokeWithinTransaction"}) ||
           matches(frame, {"TransactionTemplate", "execute"});
  });
  const auto is_redis_pipeline = [](const Frame& frame) {
    return frame.class_name.find("redis.clients.") != std::string_view::npos &&
           frame.class_name.find("Pipelin") != std::string_view::npos;
  };
  return transactions >= 2 || reenters_borrowing_method(stack) ||
         std::any_of(stack.begin(), stack.end(), is_redis_pipeline) ||
         has_call(stack, {{"", "handleExistingTransaction"}, {"JdbcIsolationDelegate", "delegateWork"}});
}

void guess_pool_holders(const Scene& scene, WaitGraph& graph) {
  std::map<std::string_view, std::vector<ResourceIndex>> by_type;
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    if (resource.pool != nullptr && resource.holders_unknown && !resource.waiters.empty()) {
      by_type[resource.type].push_back(index);
    }
  }
  for (const auto& [type, pools] : by_type) {
    std::vector<ThreadIndex> holders = PoolTypeGuess(scene, graph, pools).holders();
    std::vector<ThreadIndex> waiters;
    for (const ResourceIndex pool : pools) {
      waiters.insert(waiters.end(), graph.resources[pool].waiters.begin(), graph.resources[pool].waiters.end());
    }
    if (holders.empty()) holders = past_another_borrow(scene, waiters, pools.size() > 1 ? kHelperFrames + 1 : 1);
    // Each pool gets them all, so with very many pools a sample must do: those at work, which come first.
    constexpr std::size_t kMostGuessedHolds = 100'000;
    holders.resize(std::min(holders.size(), std::max<std::size_t>(kMostGuessedHolds / pools.size(), 1)));
    for (const ResourceIndex pool : pools) apply_guess(scene, holders, graph.resources[pool]);
  }
}

}  // namespace dumpsleuth
