#include "analyzers/waits/guesses.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "analyzers/java/frames.h"
#include "analyzers/privacy/thread_names.h"
#include "analyzers/waits/pools/pool_guesses.h"

namespace dumpsleuth {
namespace {

// Enough to tell whether any of them can proceed, and bounded however many resources there are.
constexpr std::size_t kMostGuessedHolders = 200;

bool is_at_work(const Thread& thread) {
  if (thread.is_carrier) return true;
  // The JVM's own threads, and those that sit on a pipe or a console, are there in every dump.
  if (thread.callers().empty()) return thread.reading.runs_task && thread.activity() == Activity::Running;
  if (!thread.reading.runs_task && matches(thread.stack.front(), {"FileInputStream", ""})) return false;
  return thread.activity() == Activity::Running || thread.activity() == Activity::Network ||
         (thread.activity() == Activity::Sleeping && thread.reading.runs_task);
}

class Guesser {
 public:
  Guesser(const Scene& scene, WaitGraph& graph) : scene_(scene), graph_(graph), standstill_(is_standstill(scene)) {}

  void guess_all() {
    std::vector<ResourceIndex> handoffs;
    for (ResourceIndex index = 0; index < graph_.resources.size(); ++index) {
      Resource& resource = graph_.resources[index];
      if (!resource.holders_unknown || resource.waiters.empty() || resource.kind == ResourceKind::Pool) continue;
      if (resource.kind == ResourceKind::Future || resource.kind == ResourceKind::ThreadExit) {
        handoffs.push_back(index);
      } else {
        guess_lock(resource);
      }
    }
    guess_handoffs(handoffs);
  }

 private:
  std::size_t untimed_waiters(const Resource& resource) const {
    return std::count_if(resource.waiters.begin(), resource.waiters.end(), [&](ThreadIndex waiter) {
      const Thread& thread = scene_.threads[waiter];
      const bool was_just_notified =
          resource.kind == ResourceKind::Monitor && starts_with_calls(thread.stack, {{"java.lang.Object", ""}});
      return !thread.reading.timed && !thread.progressing && !was_just_notified;
    });
  }

  bool has_lasted(const Resource& resource) const {
    return std::any_of(resource.waiters.begin(), resource.waiters.end(), [&](ThreadIndex waiter) {
      return scene_.threads[waiter].still_seconds && !scene_.threads[waiter].reading.timed;
    });
  }

  // A lock is nearly always taken and released in one class.
  std::vector<Hold> threads_in_same_class(const Resource& lock) {
    if (by_class_.empty()) index_classes();
    std::set<ThreadIndex> threads;
    std::set<std::string_view> classes;
    for (const ThreadIndex waiter : lock.waiters) {
      const Stack callers = scene_.threads[waiter].callers();
      if (callers.empty() || !classes.insert(callers.front().class_name).second) continue;
      const std::vector<ThreadIndex>& inside = by_class_[callers.front().class_name];
      threads.insert(inside.begin(), inside.end());
    }
    for (const ThreadIndex waiter : lock.waiters) threads.erase(waiter);
    std::vector<Hold> holds;
    holds.reserve(threads.size());
    for (const ThreadIndex thread : threads) holds.push_back({.thread = thread});
    return holds;
  }

  void index_classes() {
    for (const bool waiting : {false, true}) {
      for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
        const Thread& thread = scene_.threads[index];
        if (thread.is_idle() || waiting != (graph_.active_wait(index) != nullptr)) continue;
        for (const Frame& frame : thread.callers()) {
          std::vector<ThreadIndex>& inside = by_class_[frame.class_name];
          if (inside.size() < kMostGuessedHolders && (inside.empty() || inside.back() != index))
            inside.push_back(index);
        }
      }
    }
  }

  // A consumer's loop that takes a permit for each piece of work.
  bool is_used_as_signal(const Resource& resource) const {
    return resource.kind == ResourceKind::Semaphore &&
           std::all_of(resource.waiters.begin(), resource.waiters.end(), [&](ThreadIndex waiter) {
             const Stack callers = scene_.threads[waiter].callers();
             return !scene_.threads[waiter].reading.runs_task &&
                    std::count_if(callers.begin(), callers.end(), std::not_fn(may_be_hidden)) <= 2;
           });
  }

  void guess_lock(Resource& lock) {
    const bool would_be_shown = lock.kind == ResourceKind::Monitor && scene_.dump != nullptr &&
                                scene_.dump->shows_monitors && !scene_.dump->is_cut;
    if (!would_be_shown) lock.holds = threads_in_same_class(lock);
    if (!lock.holds.empty()) {
      lock.is_guessed = true;
      lock.may_free = false;
    } else if (is_used_as_signal(lock)) {
      for (const ThreadIndex waiter : std::exchange(lock.waiters, {})) graph_.waits[waiter].clear();
    } else {
      // A monitor is often seen between two owners, and a producer may rest on a semaphore for good.
      const std::size_t waiters = untimed_waiters(lock);
      lock.is_stranded = (has_lasted(lock) && lock.kind != ResourceKind::Semaphore) ||
                         (waiters >= 1 && standstill_ && !would_be_shown) ||
                         (waiters >= 2 && (standstill_ || lock.kind != ResourceKind::Monitor));
    }
  }

  // The tasks of each executor, known by its threads' names, whose every worker waits for a task's result.
  std::vector<Hold> starved_workers() const {
    const auto may_complete_it = [](const Thread& thread) { return thread.reading.runs_task && is_at_work(thread); };
    if (!scene_.shows_every_thread() || std::any_of(scene_.threads.begin(), scene_.threads.end(), may_complete_it))
      return {};
    std::map<std::string, std::vector<ThreadIndex>> families;
    for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
      const Thread& thread = scene_.threads[index];
      const bool is_worker = has_call(thread.stack, {{"ThreadPoolExecutor", "runWorker"}});
      if (!is_worker) continue;
      const std::string stem = thread_name_stem(thread.name);
      families[stem.substr(0, stem.find_last_not_of("0123456789") + 1)].push_back(index);
    }
    const auto awaits_task = [&](ThreadIndex index) {
      const Thread& thread = scene_.threads[index];
      return thread.activity() == Activity::AwaitingFuture && !thread.progressing &&
             (has_call(thread.stack, {{"FutureTask", "get"}}) ||
              has_class_with(thread.callers(), "CompletableFuture$"));
    };
    std::vector<Hold> holds;
    for (const auto& [name, workers] : families) {
      if (!std::all_of(workers.begin(), workers.end(), awaits_task)) continue;
      for (const ThreadIndex worker : workers) holds.push_back({.thread = worker});
    }
    // A lone worker that waits is ordinary, unless others wait too.
    const auto awaits_future = [](const Thread& thread) { return thread.activity() == Activity::AwaitingFuture; };
    if (std::count_if(scene_.threads.begin(), scene_.threads.end(), awaits_future) < 2) holds.clear();
    return holds;
  }

  // One thread that waits for a future or a thread is how most programs idle.
  void guess_handoffs(std::span<const ResourceIndex> handoffs) {
    std::map<ResourceKind, std::size_t> waiters;
    for (const ResourceIndex index : handoffs) {
      const Resource& resource = graph_.resources[index];
      const bool is_main =
          resource.waiters.size() == 1 && has_call(scene_.threads[resource.waiters[0]].stack, {{"", "main"}});
      if (!is_main) waiters[resource.kind] += untimed_waiters(resource);
    }
    std::vector<Hold> starved = handoffs.empty() || scene_.heap != nullptr ? std::vector<Hold>() : starved_workers();
    for (const ResourceIndex index : handoffs) {
      Resource& resource = graph_.resources[index];
      const bool is_suspicious = standstill_ && waiters[resource.kind] >= 2;
      const auto runs_task = [&](ThreadIndex waiter) { return scene_.threads[waiter].reading.runs_task; };
      const auto tasks = std::count_if(resource.waiters.begin(), resource.waiters.end(), runs_task);
      if (!starved.empty() && resource.kind == ResourceKind::Future) {
        resource.holds = starved;
        // The first future names them all. Each worker has a future, so doing that for each would be quadratic.
        starved.resize(std::min(starved.size(), kMostGuessedHolders));
        resource.is_guessed = true;
        resource.may_free = false;
      } else {
        resource.is_stranded = untimed_waiters(resource) > 0 && (is_suspicious || (tasks >= 2 && has_lasted(resource)));
      }
    }
  }

  const Scene& scene_;
  WaitGraph& graph_;
  bool standstill_;
  std::map<std::string_view, std::vector<ThreadIndex>> by_class_;
};

}  // namespace

bool is_standstill(const Scene& scene) {
  return scene.shows_every_thread() && std::none_of(scene.threads.begin(), scene.threads.end(), is_at_work);
}

void guess_holders(const Scene& scene, WaitGraph& graph) {
  guess_pool_holders(scene, graph);
  Guesser(scene, graph).guess_all();
}

}  // namespace dumpsleuth
