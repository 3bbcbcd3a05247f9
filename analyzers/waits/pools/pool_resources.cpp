#include <algorithm>
#include <functional>
#include <map>

#include "analyzers/java/per_stack.h"
#include "analyzers/waits/pools/second_borrow.h"
#include "analyzers/waits/waits.h"

namespace dumpsleuth {
namespace {

class PoolResources {
 public:
  PoolResources(const Scene& scene, std::span<Executor> executors, WaitGraph& graph)
      : scene_(scene), executors_(executors), graph_(graph) {
    // Before JDK 22 a heap does not show what an unmounted virtual thread has in its frames.
    hides_locals_ = std::any_of(scene.threads.begin(), scene.threads.end(), [](const Thread& thread) {
      return thread.is_virtual && thread.object && thread.roots == nullptr;
    });
    shows_all_threads_ = scene.heap_is_whole() && scene.heap_has_locals && !hides_locals_;
  }

  ResourceIndex add(const Pool& pool, std::span<const Custody> custodies) {
    Resource resource{.type = pool.flavour.type,
                      .object = pool.object.id(),
                      .shown_id = shown_id_of(pool),
                      .frees_in_time = pool.reclaims_loans,
                      .gaps = pool.gaps,
                      .capacity = pool.capacity,
                      .in_use = pool.in_use,
                      .pool = &pool};
    if (pool.stop != PoolStop::None && !pool.waiters.empty()) {
      resource.may_free = resource.is_stranded = true;  // Nothing that is given back would reach its waiters.
      return graph_.add(std::move(resource));
    }
    std::int64_t found = pool.reserved;
    for (const Custody& custody : custodies) found += add_custody(pool, custody, resource) ? 1 : 0;
    found += add_returners(pool, found, resource);
    account_for_rest(pool, found, resource);
    if (pool.reclaims_on_borrow && !resource.holds.empty()) resource.gaps.insert(Gap::PoolReclaimsOnBorrow);
    add_creators(pool, resource);
    return graph_.add(std::move(resource));
  }

  // A waiter on a route that has room waits for a loan of any route.
  void share_limit(std::span<const ResourceIndex> routes) {
    const Pool& first = *graph_.resources[routes.front()].pool;
    Resource total{.type = first.flavour.type,
                   .object = first.group,
                   .capacity = first.group_capacity,
                   .in_use = 0,
                   .pool = &first,
                   .is_all_routes = true};
    bool is_awaited = false;
    for (const ResourceIndex index : routes) {
      const Resource& route = graph_.resources[index];
      is_awaited = is_awaited || (!route.pool->is_full() && !route.pool->waiters.empty());
      *total.in_use += route.in_use.value_or(0);
      total.lost += route.lost;
      total.maybe_kept += route.maybe_kept;
      total.holders_unknown = total.holders_unknown || route.holders_unknown;
      total.holds.insert(total.holds.end(), route.holds.begin(), route.holds.end());
      total.behind.insert(total.behind.end(), route.behind.begin(), route.behind.end());
      total.unheld.insert(total.unheld.end(), route.unheld.begin(), route.unheld.end());
      total.gaps.insert(route.gaps.begin(), route.gaps.end());
    }
    if (!is_awaited || !(total.capacity > 0) || total.in_use < total.capacity) return;
    total.may_free = total.holders_unknown;
    const ResourceIndex shared = graph_.add(std::move(total));
    for (const ResourceIndex index : routes) {
      Resource& route = graph_.resources[index];
      route.counts_elsewhere = true;
      route.is_stranded = false;
      if (!route.pool->is_full()) awaited_instead_.emplace(index, shared);
    }
  }

  void add_waiters(ResourceIndex index) {
    const Pool& pool = *graph_.resources[index].pool;
    const auto instead = awaited_instead_.find(index);
    for (const ThreadIndex waiter : pool.waiters) {
      const Thread& thread = scene_.threads[waiter];
      const bool never_expires = pool.library->always_timed && pool.max_wait_ms == kNoTimeout;
      const bool timed = thread.state == ThreadState::Unknown && thread.stack.empty()
                             ? pool.max_wait_ms != kNoTimeout
                             : thread.reading.timed || thread.activity() == Activity::Sleeping;
      graph_.add_wait(waiter, {.resource = instead != awaited_instead_.end() ? instead->second : index,
                               .timed = timed && !never_expires});
    }
  }

 private:
  std::uint64_t shown_id_of(const Pool& pool) const {
    if (is_address(pool.object.id())) return pool.object.id();
    const bool has_own_lock = pool.library->one_lock_per_pool && !pool.waiters.empty();
    const LockWait* wait = has_own_lock ? scene_.threads[pool.waiters.front()].dumped_wait() : nullptr;
    return wait != nullptr ? wait->lock.id : 0;
  }

  // A pool that serves its waiters has not lost what it seems to, if its loans are known only by their shape.
  bool can_tell_loss(const Pool& pool) const {
    return shows_all_threads_ && !pool.loans_inferred &&
           !(pool.is_read_by_shape && scene_.any(pool.waiters, std::mem_fn(&Thread::gets_served)));
  }

  // Returns whether the loan is accounted for.
  bool add_custody(const Pool& pool, const Custody& custody, Resource& resource) {
    if (custody.is_doubtful) {
      resource.gaps.insert(Gap::LoanBehindSharedObject);
    }
    if (custody.kind == Custody::Kind::Held) {
      resource.holds.push_back(
          {.thread = custody.holder, .basis = Basis::Derived, .rivals = custody.rivals, .custody = &custody});
      return true;
    }
    if (custody.kind == Custody::Kind::Queued) {
      resource.behind.push_back(resource_of(executors_[custody.holder], graph_));
      return true;
    }
    if (custody.kind == Custody::Kind::InFlight) {
      resource.may_free = true;
      return true;
    }
    if (!can_tell_loss(pool)) return false;
    if (custody.kind == Custody::Kind::Unsearched) {
      resource.gaps.insert(Gap::SearchCutShort);
      resource.holders_unknown = true;
      return true;
    }
    ++resource.lost;
    if (custody.kind != Custody::Kind::Lost) ++resource.maybe_kept;
    resource.unheld.push_back(&custody);
    if (custody.kind == Custody::Kind::Kept) {
      resource.gaps.insert(Gap::LoanStillKept);
    } else if (custody.kind == Custody::Kind::Untraced) {
      resource.gaps.insert(Gap::LoanUntraced);
    } else if (is_recent(*custody.loan)) {
      // See doubt_hidden_loans.
      resource.gaps.insert(Gap::LoanJustMade);
    }
    return true;
  }

  // Returns how many of the places that no loan accounts for they take.
  static std::int64_t add_returners(const Pool& pool, std::int64_t found, Resource& resource) {
    std::int64_t added = 0;
    for (const ThreadIndex returner : pool.returners) {
      const bool is_counted =
          pool.library->counts_returns && std::ranges::count(resource.holds, returner, &Hold::thread) > 0;
      if (is_counted || found + added >= pool.in_use) continue;
      resource.holds.push_back({.thread = returner, .basis = Basis::Read});
      ++added;
    }
    return added;
  }

  bool is_recent(const Loan& loan) const {
    constexpr std::int64_t kRecentMs = 200;
    const std::optional<std::int64_t> now = scene_.heap->source().time_ms;
    return now && loan.borrowed_at_ms > 0 && now > 0 && *now - *loan.borrowed_at_ms < kRecentMs;
  }

  void account_for_rest(const Pool& pool, std::int64_t found, Resource& resource) const {
    const std::int64_t rest = std::clamp<std::int64_t>(pool.in_use.value_or(found), 0, 1'000'000) - found;
    if (rest < 0) {
      resource.gaps.insert(Gap::LoansMiscounted);
    } else if (rest > 0 && can_tell_loss(pool)) {
      resource.lost += static_cast<int>(rest);  // Already collected.
    } else if (rest > 0) {
      resource.holders_unknown = true;
      if (hides_locals_) {
        resource.gaps.insert(Gap::VirtualLocalsHidden);
      } else if (scene_.heap != nullptr && !scene_.heap_has_locals) {
        resource.gaps.insert(Gap::HeapWithoutLocals);
      } else {
        resource.gaps.insert(Gap::LoanHoldersUnknown);
      }
    }
    doubt_hidden_loans(pool, resource);
    resource.holders_unknown = resource.holders_unknown || !pool.in_use || !pool.capacity;
    resource.may_free = resource.may_free || resource.holders_unknown || !pool.is_full();
  }

  // A wrapper that the compiler has taken apart into registers is in no heap dump, so its loan looks lost.
  void doubt_hidden_loans(const Pool& pool, Resource& resource) const {
    if (resource.lost == 0) return;
    PerStack<bool> borrows_again;
    const auto seems_to_hold = [&](ThreadIndex t) {
      return borrows_again.get(scene_.threads[t].stack,
                               [&](Stack stack) { return looks_like_second_borrow(scene_, stack); });
    };
    if (resource.holds.empty() && std::any_of(pool.waiters.begin(), pool.waiters.end(), seems_to_hold)) {
      resource.gaps.insert(Gap::LoanMayBeInRegisters);
    }
  }

  void add_creators(const Pool& pool, Resource& resource) const {
    for (const ThreadIndex creator : pool.creators)
      resource.holds.push_back({.thread = creator, .basis = Basis::Read, .is_creating = true});
    if (resource.holders_unknown || pool.is_full() || pool.waiters.empty()) return;

    const bool is_being_filled =
        pool.capacity >= 0 && *pool.in_use + std::ssize(pool.creators) >= *pool.capacity && !(pool.idle > 0);
    const auto has_stayed = [&](ThreadIndex t) {
      return scene_.threads[t].history.seen_twice && !scene_.threads[t].reading.timed;
    };
    // With an idle object on hand, a waiter is normally about to wake.
    resource.is_stranded = !(pool.idle > 0) || std::all_of(pool.waiters.begin(), pool.waiters.end(), has_stayed);
    if (is_being_filled) resource.may_free = false;
  }

  const Scene& scene_;
  std::span<Executor> executors_;
  WaitGraph& graph_;
  bool hides_locals_ = false;
  bool shows_all_threads_ = false;
  std::map<ResourceIndex, ResourceIndex> awaited_instead_;
};

}  // namespace

void add_pools(Investigation& investigation) {
  const std::vector<Pool>& pools = investigation.pools;
  PoolResources resources(investigation.scene, investigation.executors, investigation.graph);
  std::vector<ResourceIndex> added;
  std::map<ObjectId, std::vector<ResourceIndex>> groups;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    added.push_back(resources.add(pools[index], investigation.ownership.by_pool[index]));
    if (pools[index].group != 0) groups[pools[index].group].push_back(added.back());
  }
  for (const auto& [group, routes] : groups) resources.share_limit(routes);
  for (const ResourceIndex index : added) resources.add_waiters(index);
}

}  // namespace dumpsleuth
