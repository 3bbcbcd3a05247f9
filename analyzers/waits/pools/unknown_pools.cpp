#include "analyzers/waits/pools/unknown_pools.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/catalogue/other_pools.h"
#include "analyzers/catalogue/reading.h"
#include "analyzers/java/names.h"
#include "analyzers/waits/pools/anatomy.h"
#include "analyzers/waits/pools/items_in_frames.h"

namespace dumpsleuth {
namespace {

// Each costs a few passes over the heap.
constexpr std::size_t kMostUnknownPools = 8;

// The threads that wait in the methods of one object.
struct Candidate {
  std::vector<JavaObject> cores;
  std::vector<ObjectId> awaited;
  std::vector<ThreadIndex> waiters;
};

bool may_borrow(const Scene& scene, const Thread& thread) {
  if (thread.roots == nullptr || thread.callers().empty()) return false;
  if (thread.reading.borrows_from != nullptr) return thread.reading.borrows_from->is_known_by_name_only;
  const bool takes = thread.activity() == Activity::Taking || thread.activity() == Activity::AcquiringPermit;
  return takes && thread.reading.is_in_task() && scene.catalogue->may_be_application(thread.callers().front());
}

// Compiled code drops a `this` that it no longer needs. Then it is the instance that has the queue or semaphore.
JavaObject owner_of_blocker(const Scene& scene, const Thread& thread) {
  const auto classes = scene.heap->classes();
  const auto type = std::ranges::find(classes, thread.callers().front().class_name, &HeapClass::name);
  if (type == classes.end() || (*type)->fields.empty() || !thread.blocker) return {};
  for (const ObjectId id : scene.sieve->objects_with((*type)->fields).items) {
    for (const std::string_view field : (*type)->fields) {
      const auto leads_to_blocker = [&](const Heap& heap) {
        return JavaObject(heap, id)[field].first_of({"notEmpty", "sync"}).id() == thread.blocker.id();
      };
      if (leads_to_blocker(*scene.sieve) && leads_to_blocker(*scene.heap)) return scene.object(id);
    }
  }
  return {};
}

std::vector<JavaObject> cores_of(const Scene& scene, const Thread& thread) {
  const std::size_t first = thread.reading.caller;
  const std::size_t last = first + outermost_borrowing_frame(thread.callers()).value_or(0);
  std::vector<JavaObject> cores;
  for (std::size_t frame = first; frame <= last; ++frame) {
    for (const Local& local : thread.roots->locals) {
      const bool is_this = std::cmp_equal(local.frame, frame) &&
                           JavaObject(*scene.sieve, local.object).is_a(thread.stack[frame].class_name);
      if (is_this && scene.object(local.object).type() != nullptr) cores.push_back(scene.object(local.object));
    }
  }
  return cores;
}

std::vector<Candidate> find_candidates(const Scene& scene) {
  std::map<ObjectId, Candidate> by_core;
  std::map<ObjectId, JavaObject> owners;  // By blocker.
  for (const ThreadIndex index : scene.threads_where([&](const Thread& t) { return may_borrow(scene, t); })) {
    const Thread& thread = scene.threads[index];
    std::vector<JavaObject> cores = cores_of(scene, thread);
    if (cores.empty() && !owners.contains(thread.blocker.id()) && owners.size() < kMostUnknownPools) {
      owners[thread.blocker.id()] = owner_of_blocker(scene, thread);
    }
    if (const auto owner = owners.find(thread.blocker.id()); cores.empty() && owner != owners.end() && owner->second) {
      cores = {owner->second};
    }
    if (cores.empty()) continue;
    Candidate& candidate = by_core[cores.front().id()];
    candidate.waiters.push_back(index);
    if (cores.size() <= candidate.cores.size()) continue;
    candidate.cores = std::move(cores);
    for (const JavaObject& local : scene.locals(thread, 0, thread.reading.caller)) {
      if (JavaObject(*scene.sieve, local.id()).is_a("java.util.AbstractQueue") && local.type() != nullptr)
        candidate.awaited.push_back(local.id());
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(by_core.size());
  for (auto& entry : by_core) candidates.push_back(std::move(entry.second));
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& candidate) { return candidate.waiters.size(); });
  candidates.resize(std::min(candidates.size(), kMostUnknownPools));
  return candidates;
}

// With items that lead back to the pool, those that are missing from its count have been collected.
void count_linked_loans(const Anatomy& anatomy, bool is_exhausted, Pool& pool) {
  const std::int64_t items = std::ssize(pool.loans);
  if (!anatomy.loans_are_listed && !(items <= anatomy.capacity)) {
    pool.loans_inferred = true;  // Some may be garbage from earlier loans.
    pool.in_use = anatomy.capacity;
  } else if (is_exhausted && anatomy.capacity > items && !anatomy.loans_are_listed) {
    pool.in_use = anatomy.capacity;
  } else {
    pool.in_use = items;
    // Whether it has room, or why it does not use it, is beyond what its shape tells.
    if (anatomy.capacity != items) pool.capacity.reset();
  }
}

std::optional<Pool> read_candidate(const Scene& scene, const Candidate& candidate, const PoolLibrary& library) {
  const Thread& waiter = scene.threads[candidate.waiters.front()];
  const JavaObject& core = candidate.cores.front();
  const bool is_named_so = waiter.reading.borrows_from != nullptr || names_a_pool(core.class_name());
  const bool takes_spares = waiter.activity() == Activity::Taking && has_spare_queue(core, candidate.awaited);
  // Any other queue may be one of work or of replies, and a bare semaphore may only limit calls.
  if (!is_named_so && !takes_spares) return std::nullopt;
  Anatomy anatomy = dissect(scene, candidate.cores, candidate.awaited, candidate.waiters);

  const std::string_view type = simple_name(core.class_name());
  Pool pool{.library = &library,
            .flavour = {.type = std::string(type.substr(type.rfind('$') + 1)),
                        .settings = {.size = "the pool's size"},
                        .client_packages = {waiter.callers().front().class_name},
                        .unit = has_call(waiter.stack, {{"", "getConnection"}}) ? "connection" : "object"},
            .object = core,
            .capacity = anatomy.capacity,
            .loans = std::move(anatomy.loans),
            .is_read_by_shape = true,
            .internals = std::move(anatomy.internals),
            .waiters = candidate.waiters,
            .gaps = {Gap::PoolReadByShape}};
  pool.is_drained = anatomy.counts_all_as_lent || waiter.activity() == Activity::AcquiringPermit || takes_spares;
  if (!pool.loans.empty()) {
    count_linked_loans(anatomy, pool.is_drained, pool);
    return pool;
  }
  pool.loans_inferred = true;
  if (pool.is_drained) pool.in_use = pool.capacity;
  pool.loans = items_in_frames(scene, pool, core.class_name());
  if (pool.loans.empty() && !pool.is_drained && waiter.reading.borrows_from == nullptr) return std::nullopt;
  return pool;
}

}  // namespace

void read_unknown_pools(const Scene& scene, std::vector<Pool>& pools) {
  const auto libraries = scene.catalogue->pools();
  const auto library = std::ranges::find(libraries, true, &PoolLibrary::is_known_by_name_only);
  if (!scene.heap_has_locals || library == libraries.end()) return;

  for (const Candidate& candidate : find_candidates(scene)) {
    std::optional<Pool> pool = read_candidate(scene, candidate, **library);
    if (!pool) continue;
    for (Pool& other : pools) {
      std::erase_if(other.waiters, [&](ThreadIndex t) { return std::ranges::binary_search(candidate.waiters, t); });
    }
    pools.push_back(std::move(*pool));
  }
  std::erase_if(pools, [&](const Pool& pool) { return pool.library == *library && pool.waiters.empty(); });
}

}  // namespace dumpsleuth
