#include "analyzers/judge/causes.h"

#include <algorithm>
#include <set>

#include "analyzers/model/pool.h"
#include "analyzers/waits/guesses.h"

namespace dumpsleuth {
namespace {

// A few threads at a lock are how locks work.
constexpr int kContendedWaiters = 3;
// A read that has lasted this long without a timeout is no slow query by chance.
constexpr double kProvenStillSeconds = 30;

struct Demand {
  int for_pools = 0;
  int for_locks = 0;
  int for_tasks = 0;  // Tasks that wait for a result, and anyone who waits for a worker.
  int for_workers = 0;
  bool is_felt = false;  // A wait for a lock has lasted across dumps, or freezes a user interface.
};

// Acceptors and leader-follower workers queue at a lock for their turn to wait for work.
bool takes_turns(const Scene& scene, const Thread& waiter, const Resource& lock) {
  if (lock.holds.size() != 1 || waiter.stack.empty()) return false;
  const Thread& holder = scene.threads[lock.holds.front().thread];
  const Frame& place = waiter.callers().empty() ? waiter.stack.front() : waiter.callers().front();
  const bool polls = holder.activity() == Activity::Running && !holder.reading.runs_task && holder.stack.size() <= 8 &&
                     !holder.stack.empty() && holder.stack.front().line == Frame::kNative;
  return (holder.is_idle() || polls) && has_call(holder.stack, {{place.class_name, place.method}});
}

bool is_felt(const Thread& waiter, const Resource& lock) {
  if (waiter.reading.timed || lock.kind == ResourceKind::Semaphore) return false;
  return waiter.still_seconds || has_call(waiter.stack, {{"ActivityThread", "main"}, {"EventDispatchThread", "run"}});
}

Demand demand_in(const Scene& scene, const WaitGraph& graph, const Case& part) {
  Demand demand;
  for (const ThreadIndex index : part.waiters) {
    const Thread& waiter = scene.threads[index];
    const Wait* wait = graph.active_wait(index);
    if (wait == nullptr) continue;
    const Resource& resource = graph.resources[wait->resource];
    switch (resource.kind) {
      case ResourceKind::Pool:
        ++demand.for_pools;
        break;
      case ResourceKind::Executor:
        ++demand.for_workers;
        ++demand.for_tasks;
        break;
      case ResourceKind::Future:
        demand.for_tasks += waiter.reading.runs_task ? 1 : 0;
        break;
      case ResourceKind::ThreadExit:
      case ResourceKind::Carriers:
        break;
      default:
        if (takes_turns(scene, waiter, resource)) break;
        ++demand.for_locks;
        demand.is_felt = demand.is_felt || is_felt(waiter, resource);
    }
  }
  return demand;
}

template <typename Predicate>
std::vector<ThreadIndex> those(const Scene& scene, const std::vector<ThreadIndex>& threads, Predicate is_wanted) {
  std::vector<ThreadIndex> chosen;
  std::copy_if(threads.begin(), threads.end(), std::back_inserter(chosen),
               [&](ThreadIndex thread) { return is_wanted(scene.threads[thread]); });
  return chosen;
}

template <typename Predicate>
std::vector<ResourceIndex> resources_where(const WaitGraph& graph, const Case& part, Predicate is_wanted) {
  std::vector<ResourceIndex> chosen;
  std::copy_if(part.resources.begin(), part.resources.end(), std::back_inserter(chosen),
               [&](ResourceIndex index) { return is_wanted(graph.resources[index]); });
  return chosen;
}

// The holders of the case's resources that wait for nothing themselves.
std::vector<ThreadIndex> last_holders(const WaitGraph& graph, const Case& part, bool creators_only) {
  std::set<ThreadIndex> holders;
  for (const ResourceIndex index : part.resources) {
    for (const Hold& hold : graph.resources[index].holds) {
      if (graph.active_wait(hold.thread) == nullptr && (hold.is_creating || !creators_only))
        holders.insert(hold.thread);
    }
  }
  return {holders.begin(), holders.end()};
}

void blame(const WaitGraph& graph, FindingKind kind, std::vector<ThreadIndex> culprits, Case& part) {
  part.kind = kind;
  part.culprits = std::move(culprits);
  part.roots = resources_where(graph, part, [&](const Resource& resource) {
    return std::any_of(resource.holds.begin(), resource.holds.end(), [&](const Hold& hold) {
      return std::binary_search(part.culprits.begin(), part.culprits.end(), hold.thread);
    });
  });
  if (part.roots.empty()) part.roots = part.resources;
}

bool is_beyond_doubt(const WaitGraph& graph, const Case& part) {
  return std::all_of(part.roots.begin(), part.roots.end(), [&](ResourceIndex index) {
    return graph.resources[index].doubts.empty() && !graph.resources[index].is_guessed;
  });
}

bool have_long_been_stuck(const Scene& scene, const std::vector<ThreadIndex>& threads) {
  return std::all_of(threads.begin(), threads.end(), [&](ThreadIndex index) {
    const Thread& thread = scene.threads[index];
    return thread.socket.limit == SocketWait::Limit::None && thread.still_seconds >= kProvenStillSeconds;
  });
}

void blame_stranded_pools(const Scene& scene, const WaitGraph& graph, std::vector<ResourceIndex> pools, Case& stall) {
  stall.roots = std::move(pools);
  const Pool& first = *graph.resources[stall.roots.front()].pool;
  if (first.library->creates_in_background && !(first.idle > 0)) {
    stall.kind = FindingKind::StuckCreation;
    return;
  }
  stall.kind = FindingKind::LostWakeup;
  stall.is_proven = is_beyond_doubt(graph, stall);
  for (const ResourceIndex index : stall.roots) {
    const Resource& pool = graph.resources[index];
    stall.culprits.insert(stall.culprits.end(), pool.waiters.begin(), pool.waiters.end());
    stall.is_proven = stall.is_proven && pool.in_use == 0;
  }
  const auto has_stayed = [](const Thread& thread) { return thread.seen_twice && !thread.reading.timed; };
  stall.is_proven = stall.is_proven && those(scene, stall.culprits, has_stayed).size() == stall.culprits.size();
}

}  // namespace

bool judge_stall(const Scene& scene, const WaitGraph& graph, const std::vector<ThreadIndex>& stalled, Case& stall) {
  const Demand demand = demand_in(scene, graph, stall);
  // One worker on a long task, with more queued, is what a single-threaded executor is for.
  const bool has_backlog =
      !resources_where(graph, stall, [&](const Resource& resource) {
         return resource.has_backlog &&
                (resource.holds.size() > 1 || scene.threads[resource.holds.front().thread].still_seconds);
       }).empty();
  const bool is_much = demand.for_pools > 0 || demand.for_locks >= kContendedWaiters || demand.is_felt ||
                       demand.for_tasks >= kContendedWaiters || has_backlog;
  const auto is_in_io = [](const Thread& t) {
    return t.activity() == Activity::Network || t.activity() == Activity::Running;
  };
  const std::vector<ThreadIndex> creators = last_holders(graph, stall, true);
  const std::vector<ThreadIndex> in_io = those(scene, stalled, is_in_io);
  if (!creators.empty() || !in_io.empty()) {
    blame(graph, creators.empty() ? FindingKind::StuckHolders : FindingKind::StuckCreation,
          creators.empty() ? in_io : creators, stall);
    stall.is_proven = is_beyond_doubt(graph, stall) && have_long_been_stuck(scene, stall.culprits);
    return is_much;
  }

  std::vector<ResourceIndex> unfilled = resources_where(graph, stall, [](const Resource& resource) {
    return resource.pool != nullptr && resource.is_stranded && !resource.holders_unknown;
  });
  if (!unfilled.empty()) {
    blame_stranded_pools(scene, graph, std::move(unfilled), stall);
    return true;
  }

  const std::vector<ThreadIndex> resting =
      those(scene, stalled, [](const Thread& t) { return t.activity() == Activity::Idle; });
  const auto can_be_forgotten = [](const Resource& resource) {
    return resource.kind == ResourceKind::Pool || resource.kind == ResourceKind::Lock ||
           resource.kind == ResourceKind::ReadWriteLock;
  };
  if (!resting.empty() && demand.for_pools + demand.for_locks > 0) {
    blame(graph, FindingKind::Leak, resting, stall);
    if (can_be_forgotten(graph.resources[stall.roots.front()])) return true;
  }

  blame(graph, FindingKind::UnexplainedWait, stalled, stall);
  const bool is_stranded = !resources_where(graph, stall, [](const Resource& r) { return r.is_stranded; }).empty();
  const bool holder_stays = !those(scene, stalled, [](const Thread& t) { return t.seen_twice; }).empty();
  return is_much || is_stranded || demand.for_locks >= 2 ||
         (demand.for_locks > 0 && (holder_stays || is_standstill(scene)));
}

bool judge_queue(const Scene& scene, const WaitGraph& graph, Case& queue) {
  const Demand demand = demand_in(scene, graph, queue);
  const std::vector<ThreadIndex> holders = last_holders(graph, queue, false);
  const std::vector<ThreadIndex> creators = last_holders(graph, queue, true);
  const auto is_held_up = [](const Thread& thread) {
    return thread.activity() != Activity::Running && !thread.progressing;
  };
  if (demand.for_pools > 0 && creators.size() == holders.size() && !those(scene, creators, is_held_up).empty()) {
    blame(graph, FindingKind::StuckCreation, creators, queue);
    return true;
  }

  // A waiter that has been handed an idle object is about to wake.
  const bool is_short = !resources_where(graph, queue, [](const Resource& resource) {
                           return resource.pool != nullptr && !(resource.pool->idle > 0 && !resource.pool->is_full());
                         }).empty();
  const bool is_saturated = (demand.for_pools > 0 && is_short) || demand.for_workers >= kContendedWaiters;
  // Nothing says that a holder who is lost with a part of a file will finish.
  const auto lacks_holders = [](const Resource& resource) { return resource.holders_unknown; };
  const bool has_whole_dump = scene.dump != nullptr && !scene.dump->is_cut;
  const bool is_explained =
      has_whole_dump || !scene.is_damaged() || resources_where(graph, queue, lacks_holders).empty();
  const FindingKind kind = is_saturated ? FindingKind::Saturation : FindingKind::Contention;
  blame(graph, is_explained ? kind : FindingKind::UnexplainedWait, holders, queue);
  queue.is_proven = is_explained && is_beyond_doubt(graph, queue) &&
                    !those(scene, holders, [](const Thread& thread) { return thread.progressing; }).empty();
  return is_saturated || demand.for_locks >= kContendedWaiters || demand.is_felt;
}

bool judge_lone_creators(const Scene& scene, const WaitGraph& graph, ResourceIndex pool, Case& stall) {
  stall.resources = {pool};
  const std::vector<ThreadIndex> stuck = those(scene, last_holders(graph, stall, true), [](const Thread& thread) {
    return thread.socket.limit == SocketWait::Limit::None && thread.seen_twice && !thread.progressing;
  });
  blame(graph, FindingKind::StuckCreation, stuck, stall);
  stall.is_proven = is_beyond_doubt(graph, stall) && have_long_been_stuck(scene, stuck);
  return stuck.size() >= 2 || (stuck.size() == 1 && scene.threads[stuck.front()].still_seconds);
}

}  // namespace dumpsleuth
