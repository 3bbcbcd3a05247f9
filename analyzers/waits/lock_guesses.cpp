#include <map>
#include <set>

#include "analyzers/scene/vocabulary.h"
#include "analyzers/waits/second_requests.h"
#include "analyzers/waits/waits.h"

// A lock or a semaphore is nearly always taken and released in one class, so its holder is likely to be in there.
namespace dumpsleuth {
namespace {

// Enough to tell whether any of them can proceed, and bounded however many locks there are.
constexpr std::size_t kMostGuessedHolders = 200;

class LockGuesser {
 public:
  LockGuesser(const Scene& scene, const WaitGraph& graph) : scene_(scene), graph_(graph) {}

  void guess(Resource& lock) {
    const bool would_be_shown =
        lock.kind == ResourceKind::Monitor && scene_.dump_is_whole() && scene_.dump->shows_monitors &&
        !scene_.hides_virtual_threads &&
        !scene_.any(lock.waiters, [](const Thread& t) { return t.is_virtual && t.dumped_wait() == nullptr; });
    if (!would_be_shown) lock.add_holds(threads_in_same_class(lock), Basis::Guessed);
    const bool is_not_reentrant =
        lock.kind == ResourceKind::ReadWriteLock || lock.kind == ResourceKind::Semaphore || lock.keeps_no_owner;
    if (lock.holds.empty() && is_not_reentrant) lock.add_holds(asking_again(scene_, lock.waiters), Basis::Guessed);
    lock.may_free = lock.holds.empty();
    // A monitor is often seen between two owners.
    lock.is_stranded = lock.holds.empty() && scene_.any(lock.waiters, [&](const Thread& waiter) {
      return would_be_shown ? waiter.history.lasts() : !waiter.history.is_passing;
    });
  }

 private:
  std::vector<ThreadIndex> threads_in_same_class(const Resource& lock) {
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
    return {threads.begin(), threads.end()};
  }

  void index_classes() {
    for (const bool waiting : {false, true}) {
      for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
        const Thread& thread = scene_.threads[index];
        // One that is shown runnable in its park has just been woken, and is about to take that lock or to ask again.
        if (thread.activity() == Activity::Locking && thread.state == ThreadState::Runnable) continue;
        if (thread.is_idle() || waiting != (graph_.active_wait(index) != nullptr)) continue;
        for (const Frame& frame : thread.callers()) {
          // Every thread of a small program starts in its main class.
          if (frame.method == "main" || frame.method.starts_with("lambda$main$")) continue;
          std::vector<ThreadIndex>& inside = by_class_[frame.class_name];
          if (inside.size() < kMostGuessedHolders && (inside.empty() || inside.back() != index))
            inside.push_back(index);
        }
      }
    }
  }

  const Scene& scene_;
  const WaitGraph& graph_;
  std::map<std::string_view, std::vector<ThreadIndex>> by_class_;
};

}  // namespace

void guess_lock_holders(Investigation& investigation) {
  LockGuesser guesser(investigation.scene, investigation.graph);
  for (Resource& resource : investigation.graph.resources) {
    if (is_lock(resource.kind) && resource.holders_unknown && !resource.waiters.empty()) guesser.guess(resource);
  }
}

}  // namespace dumpsleuth
