#include "analyzers/waits/holders/reach.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "analyzers/catalogue/other_pools.h"

namespace dumpsleuth {
namespace {

// A thread-local's value is three steps from the map (table, entry, value), and should tie with a frame's locals.
constexpr std::uint32_t kFrameLevel = 3;
// After the last loan is found, to notice others who reach it.
constexpr std::uint32_t kLevelsForRivals = 4;
// References that one owner may follow. What they leave unfound is traced backwards instead.
constexpr std::size_t kTotalBudget = 100'000;
constexpr std::size_t kLeastBudget = 1'000;
constexpr std::size_t kMostBudget = 10'000;
constexpr std::size_t kThoroughBudget = 4'000'000;

// An event loop or a resting worker reaches every channel or task of its kind, and uses none.
bool is_idle_in_library(const Thread& thread) { return thread.is_idle() && !thread.in_application; }

// It has handed its objects to the thread that it waits for, which should win a tie.
bool has_handed_over(const Thread& thread) {
  return thread.activity() == Activity::AwaitingFuture || thread.activity() == Activity::Joining;
}

// In the frames of an unknown pool, a waiter has the items that it looked at and did not get.
int first_own_frame(const Thread& thread) {
  const PoolLibrary* library = thread.reading.borrows_from;
  if (library == nullptr || !library->is_known_by_name_only) return 0;
  return static_cast<int>(thread.reading.caller + outermost_borrowing_frame(thread.callers()).value_or(0) + 1);
}

}  // namespace

Reach::Reach(const Scene& scene, std::span<const ThreadIndex> threads, std::span<const Pool> pools,
             std::span<const Executor> executors, const Barriers& barriers, Effort effort)
    : scene_(scene), barriers_(barriers), visit_by_id_(threads.size() * 16) {
  for (const Pool& pool : pools) {
    for (const Loan& loan : pool.loans) {
      for (const ObjectId record : loan.records)
        target_by_id_.add(record, &targets_.emplace_back(Target{loans_missing_, true}));
      for (const ObjectId handle : loan.handles)
        target_by_id_.add(handle, &targets_.emplace_back(Target{loans_missing_, false}));
      ++loans_missing_;
    }
  }
  loan_found_.resize(loans_missing_);
  budgets_.assign(scene.threads.size(),
                  std::clamp(kTotalBudget / (scene.threads.size() + 1), kLeastBudget, kMostBudget));
  budgets_.resize(scene.threads.size() + executors.size(), kMostBudget);
  if (effort == Effort::Thorough) {
    const std::size_t owners = scene.those(threads, std::not_fn(is_idle_in_library)).size() + executors.size() + 1;
    std::ranges::fill(budgets_, std::max(kThoroughBudget / owners, kMostBudget));
  }
  is_waiter_.resize(budgets_.size());
  for (const Pool& pool : pools) {
    for (const ThreadIndex waiter : pool.waiters) is_waiter_[waiter] = has_waiters_ = true;
  }

  search(threads, executors);
}

void Reach::search(std::span<const ThreadIndex> threads, std::span<const Executor> executors) {
  for (const ThreadIndex index : threads) enter_thread(index);

  std::optional<std::uint32_t> last_level;
  for (std::uint32_t level = 0; level <= kFrameLevel + 1 || level < levels_.size(); ++level) {
    for (const ThreadIndex index : threads.first(level <= kFrameLevel + 1 ? threads.size() : 0)) {
      if (level == kFrameLevel + (has_handed_over(scene_.threads[index]) ? 1 : 0)) enter_frames(index, level);
    }
    for (std::size_t index = 0; level == kFrameLevel && index < executors.size(); ++index) {
      const Executor& executor = executors[index];
      arrive({static_cast<Owner>(scene_.threads.size() + index),
              level,
              {executor.object.id(), executor.queue.id(), "workQueue"}});
    }
    if (loans_missing_ == 0 && !last_level) last_level = std::max(level, kFrameLevel) + kLevelsForRivals;
    if (level >= levels_.size()) continue;
    for (const Visit* visit : std::exchange(levels_[level], {})) {
      if (!last_level || level < *last_level || may_hold_far_away(visit->first.owner)) expand(*visit);
    }
  }
}

// A waiter's field may still point at a loan that it gave back, and that a thread at work now has deep in its objects.
bool Reach::may_hold_far_away(Owner owner) const {
  return owner < scene_.threads.size() && !is_waiter_[owner] && !scene_.threads[owner].is_idle() && has_waiters_;
}

void Reach::enter_thread(ThreadIndex thread) {
  const ObjectId id = scene_.threads[thread].object.id();
  if (id == 0) return;
  add_visit({thread, 0, {.to = id}});
  const JavaObject object(*scene_.sieve, id);
  for (const std::string_view field : {"threadLocals", "inheritableThreadLocals"}) {
    arrive({thread, 0, {id, object[field].id(), field}});
  }
}

void Reach::enter_frames(ThreadIndex thread, std::uint32_t level) {
  const Thread& owner = scene_.threads[thread];
  const bool uses_frames = !is_idle_in_library(owner);
  if (owner.roots != nullptr && uses_frames) {
    // Outermost first, so that the frame which is cited is the one that borrowed.
    std::vector<Local> locals = owner.roots->locals;
    for (const Local& local : locals) visit_by_id_.prefetch(local.object);
    std::stable_sort(locals.begin(), locals.end(), [](const Local& a, const Local& b) { return a.frame > b.frame; });
    const int first_own = first_own_frame(owner);
    for (const Local& local : locals) {
      if (local.frame < 0 || local.frame >= first_own) arrive({thread, level, {.to = local.object}, local.frame});
    }
  }
  // A subclass of Thread may keep a connection in a field, and Netty's and Dubbo's keep thread-locals there.
  read_references(owner.object.id(), kLeastBudget);
  for (const Reference& field : references_) {
    const bool is_task = field.field == "target" || field.field == "holder" || field.field == "cont";
    if (field.field != "parkBlocker" && (uses_frames || !is_task)) arrive({thread, level, field});
  }
}

void Reach::read_references(ObjectId id, std::size_t most) {
  references_.clear();
  scene_.sieve->references(id, most, references_);
  for (const Reference& reference : references_) visit_by_id_.prefetch(reference.to);
}

void Reach::arrive(const Arrival& arrival) {
  const ObjectId id = arrival.via.to;
  if (id == 0) return;
  const auto is_known = [&](const Arrival& other) { return other.owner == arrival.owner; };
  if (Target* target = target_by_id_.value_or(id, nullptr)) {
    auto& [loan, is_record, arrivals] = *target;

    constexpr std::size_t kMostArrivals = 16;
    if ((is_record && arrival.via.from != 0) || arrivals.size() == kMostArrivals ||
        std::any_of(arrivals.begin(), arrivals.end(), is_known)) {
      return;
    }
    arrivals.push_back(arrival);
    if (!loan_found_[loan]) --loans_missing_;
    loan_found_[loan] = true;
    return;
  }

  Visit* visit = visit_by_id_.value_or(id, nullptr);
  if (visit == nullptr) {
    if (levels_.size() <= arrival.level) levels_.resize(arrival.level + 1);
    levels_[arrival.level].push_back(&add_visit(arrival));
  } else if (!visit->is_crowded() && !is_known(visit->first) &&
             std::none_of(visit->later.begin(), visit->later.end(), is_known)) {
    visit->later.push_back(arrival);
  }
}

Visit& Reach::add_visit(const Arrival& arrival) {
  Visit& visit = visits_.emplace_back(Visit{arrival});
  visit_by_id_.add(arrival.via.to, &visit);
  return visit;
}

void Reach::expand(const Visit& visit) {
  const Arrival& from = visit.first;
  const ObjectId id = from.via.to;
  std::size_t& budget = budgets_[from.owner];
  const bool is_queue = from.owner >= scene_.threads.size() && from.level == kFrameLevel;
  if (!is_queue && (visit.is_shared() || barriers_.stops_search(id))) return;
  is_cut_short_ = is_cut_short_ || budget == 0;
  if (budget == 0) return;

  // One huge array must not use up what its neighbours need.
  const std::size_t most = std::min(budget, budget / 2 + 64);
  read_references(id, most);
  is_cut_short_ = is_cut_short_ || references_.size() >= most;
  budget -= std::min(budget, references_.size());
  for (const Reference& reference : references_) {
    if (!is_weak(reference)) arrive({from.owner, from.level + 1, reference});
  }
}

const Visit* Reach::visit(ObjectId id) const { return visit_by_id_.value_or(id, nullptr); }

std::span<const Arrival> Reach::arrivals_at_loan(ObjectId id) const {
  const Target* target = target_by_id_.value_or(id, nullptr);
  return target == nullptr ? std::span<const Arrival>() : target->arrivals;
}

std::vector<Arrival> Reach::path_to(const Arrival& arrival) const {
  std::vector<Arrival> path{arrival};
  for (;;) {
    const Visit* parent = visit(path.back().via.from);
    if (parent == nullptr || parent->first.owner != arrival.owner || parent->first.level >= path.back().level) break;
    path.push_back(parent->first);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace dumpsleuth
