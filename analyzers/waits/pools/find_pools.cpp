#include "analyzers/waits/pools/find_pools.h"

#include <algorithm>
#include <map>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/catalogue/recorded_calls.h"
#include "analyzers/catalogue/spring_boot.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/waits/pools/inferred_loans.h"
#include "analyzers/waits/pools/items_in_frames.h"
#include "analyzers/waits/pools/unknown_pools.h"

namespace dumpsleuth {
namespace {

// What one stack has to do with pools.
struct PoolUse {
  const PoolLibrary* waits_in = nullptr;
  const PoolLibrary* creates_for = nullptr;
  std::size_t creating_frame = 0;
  const PoolLibrary* returns_to = nullptr;
  std::size_t returning_frame = 0;
};

PoolUse read_pool_use(const Scene& scene, const Thread& thread) {
  PoolUse use{.waits_in = thread.reading.borrows_from};
  for (const PoolLibrary* library : scene.catalogue->pools()) {
    if (const auto frame = find_call(thread.stack, library->returning); frame && use.returns_to == nullptr) {
      use.returns_to = library;
      use.returning_frame = *frame;
    }
    std::optional<std::size_t> frame = find_call(thread.stack, library->creating);
    if (!frame && thread.activity() == Activity::Sleeping) frame = find_call(thread.stack, library->backing_off);
    if (frame && library != use.waits_in && use.creates_for == nullptr) {
      use.creates_for = library;
      use.creating_frame = *frame;
    }
  }
  return use;
}

class PoolMatcher {
 public:
  PoolMatcher(const Scene& scene, std::vector<Pool>& pools)
      : scene_(scene), pools_(pools), is_waiter_(scene.threads.size()), is_creator_(scene.threads.size()) {
    for (std::size_t index = 0; index < pools.size(); ++index) {
      for (const ObjectId id : pools[index].wait_objects) claim(by_wait_object_, id, index);
      for (const ObjectId id : pools[index].internals) claim(by_part_, id, index);
      for (const ThreadIndex thread : pools[index].waiters) is_waiter_[thread] = true;
      for (const ThreadIndex thread : pools[index].creators) is_creator_[thread] = true;
    }
  }

  void match(ThreadIndex index, const PoolUse& use) {
    const Thread& thread = scene_.threads[index];

    if (!is_waiter_[index]) {
      const bool is_only_parked = thread.stack.empty() && thread.mounting != Mounting::WantsCarrier;
      std::optional<std::size_t> pool;
      if (use.waits_in != nullptr || is_only_parked) pool = awaited_pool(thread, use.waits_in);
      if (!pool && use.waits_in != nullptr) pool = pool_of_stacks(thread, *use.waits_in, true);
      if (pool) pools_[*pool].waiters.push_back(index);
    }
    if (use.creates_for != nullptr && !is_creator_[index]) creators_.emplace_back(index, use);
    if (use.returns_to != nullptr && use.creates_for != use.returns_to && use.waits_in != use.returns_to) {
      if (const auto pool = pool_in_frames(thread, use.returning_frame, *use.returns_to))
        pools_[*pool].returners.push_back(index);
    }
  }

  // After the waiters, whose stacks say more of what a pool is.
  void match_creators() {
    for (const auto& [index, use] : creators_) {
      const Thread& thread = scene_.threads[index];
      std::optional<std::size_t> pool = pool_in_frames(thread, use.creating_frame, *use.creates_for);
      if (!pool) pool = only_pool_awaited(*use.creates_for);
      pools_[pool ? *pool : pool_of_stacks(thread, *use.creates_for, false)].creators.push_back(index);
    }
  }

 private:
  using PoolByObject = std::unordered_map<ObjectId, std::optional<std::size_t>>;  // Nothing when pools share it.

  static void claim(PoolByObject& map, ObjectId id, std::size_t pool) {
    if (id == 0) return;
    const auto [entry, is_new] = map.emplace(id, pool);
    if (entry->second != pool) entry->second.reset();
  }

  static std::optional<std::size_t> look_up(const PoolByObject& map, ObjectId id) {
    const auto found = map.find(id);
    return found == map.end() ? std::nullopt : found->second;
  }

  std::optional<std::size_t> awaited_pool(const Thread& thread, const PoolLibrary* library) const {
    if (const auto pool = look_up(by_wait_object_, thread.blocker.id())) return pool;
    if (library == nullptr) return std::nullopt;
    if (const auto pool = pool_in_frames(thread, thread.reading.caller, *library)) return pool;
    // A bare address may be stale, so it counts only where it is just what this stack parks on.
    const LockWait* wait = thread.dumped_wait();
    if (thread.blocker || wait == nullptr || !thread.dump->lock_ids_are_addresses) return std::nullopt;
    const auto pool = look_up(by_wait_object_, wait->lock.id);
    return pool && pools_[*pool].library == library ? pool : std::nullopt;
  }

  std::optional<std::size_t> pool_in_frames(const Thread& thread, std::size_t first, const PoolLibrary& library) const {
    constexpr std::size_t kPoolFrames = 5;
    for (const JavaObject& local : scene_.locals(thread, first, first + kPoolFrames)) {
      const auto pool = look_up(by_part_, local.id());
      if (pool && pools_[*pool].library == &library) return pool;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> only_pool_awaited(const PoolLibrary& library) const {
    const auto is_awaited = [&](const Pool& pool) { return pool.library == &library && !pool.waiters.empty(); };
    if (std::count_if(pools_.begin(), pools_.end(), is_awaited) != 1) return std::nullopt;
    return std::find_if(pools_.begin(), pools_.end(), is_awaited) - pools_.begin();
  }

  std::size_t pool_of_stacks(const Thread& thread, const PoolLibrary& library, bool is_waiting) {
    const PoolFlavour& flavour = flavours_.get(thread.stack, library.flavour_of);
    const LockWait* wait = is_waiting && library.one_lock_per_pool ? thread.dumped_wait() : nullptr;
    const auto [entry, is_new] =
        seen_in_stacks_.try_emplace({flavour.type, wait != nullptr ? wait->lock.id : 0}, pools_.size());
    if (is_new) pools_.push_back({.library = &library, .flavour = flavour});
    return entry->second;
  }

  const Scene& scene_;
  std::vector<Pool>& pools_;
  std::vector<bool> is_waiter_;
  std::vector<bool> is_creator_;
  PoolByObject by_wait_object_;
  PoolByObject by_part_;
  std::vector<std::pair<ThreadIndex, PoolUse>> creators_;
  PerStack<PoolFlavour> flavours_;
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> seen_in_stacks_;
};

std::vector<Pool> read_pools(const Scene& scene) {
  std::vector<Pool> pools;
  if (scene.heap == nullptr) return pools;
  for (const PoolLibrary* library : scene.catalogue->pools()) {
    for (Pool& pool : library->read(scene)) {
      pool.library = library;
      pools.push_back(std::move(pool));
    }
  }
  std::stable_sort(pools.begin(), pools.end(), [](const Pool& a, const Pool& b) { return a.endpoint < b.endpoint; });
  infer_loans(scene, pools);
  return pools;
}

// One stale address that lands on a pool says nothing, so when any waiter is left over, none is trusted.
void doubt_unmatched_pools(const Scene& scene, std::vector<Pool>& pools) {
  const auto is_unmatched = [](const Pool& pool) { return !pool.object && !pool.waiters.empty(); };
  const bool any_unmatched = std::any_of(pools.begin(), pools.end(), is_unmatched);
  for (Pool& pool : pools) {
    const auto by_address = [&](ThreadIndex waiter) { return scene.threads[waiter].blocker.is_unknown(); };
    if (scene.heap == nullptr) {
      pool.gaps.insert(Gap::PoolNeedsHeap);
    } else if (!pool.object && scene.heap->source().threads_complete) {
      pool.gaps.insert(Gap::PoolLayoutUnknown);
    } else if (!pool.object || (any_unmatched && std::any_of(pool.waiters.begin(), pool.waiters.end(), by_address))) {
      pool.gaps.insert(Gap::PoolNotInHeapEvidence);
    } else if ((!pool.capacity || !pool.in_use) && pool.stop == PoolStop::None && !pool.is_read_by_shape) {
      pool.gaps.insert(Gap::PoolFiguresMissing);
    }
  }
}

void count_returners(Pool& pool) {
  if (pool.library->counts_returns || !pool.in_use || pool.is_full()) return;
  *pool.in_use += std::ssize(pool.returners);
  if (pool.is_full()) pool.in_use = pool.capacity;
}

// What only the pools that something may be said of need.
void read_details(const Scene& scene, Pool& pool) {
  constexpr std::size_t kMostTraces = 200;
  for (Loan& loan : std::span(pool.loans).first(std::min(pool.loans.size(), kMostTraces))) {
    if (loan.borrow_trace) loan.borrowed_in = recorded_calls(scene, loan.borrow_trace);
  }
  if (pool.waiters.empty()) return;
  if (pool.gaps.contains(Gap::LoansNotListed) && pool.loans_inferred && pool.loans.empty()) {
    pool.loans = items_in_frames(scene, pool, pool.object["_factory"].class_name());
  }
  name_spring_boot_properties(scene.threads[pool.waiters[0]].stack, pool.flavour.settings);
  if (!pool.object && scene.any(pool.waiters, [&](const Thread& t) {
        return find_call(t.stack, pool.library->suspended).has_value();
      })) {
    pool.stop = PoolStop::Suspended;
  }
  if (pool.object && !pool.is_full() && !pool.library->jar.empty())
    pool.version = open_jar_version(scene, pool.library->jar);
}

}  // namespace

std::vector<Pool> find_pools(const Scene& scene) {
  std::vector<Pool> pools = read_pools(scene);
  PoolMatcher matcher(scene, pools);
  std::map<Activity, PerStack<PoolUse>> uses;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    matcher.match(index,
                  uses[thread.activity()].get(thread.stack, [&](Stack) { return read_pool_use(scene, thread); }));
  }
  matcher.match_creators();
  read_unknown_pools(scene, pools);
  std::erase_if(pools, [](const Pool& pool) { return pool.stop == PoolStop::Closed && pool.waiters.empty(); });
  doubt_unmatched_pools(scene, pools);
  for (Pool& pool : pools) {
    count_returners(pool);
    read_details(scene, pool);
  }
  return pools;
}

}  // namespace dumpsleuth
