#pragma once

#include <deque>
#include <span>
#include <vector>

#include "analyzers/waits/executors.h"
#include "analyzers/waits/holders/barriers.h"
#include "parsers/id_map.h"

namespace dumpsleuth {

// A thread's index, or after those an executor's, which stands for the tasks in its queue.
using Owner = std::uint32_t;

// How an owner got to an object.
struct Arrival {
  Owner owner = 0;
  std::uint32_t level = 0;
  Reference via;  // `from` is 0 for a local.
  int frame = -1;
};

struct Visit {
  Arrival first;
  std::vector<Arrival> later;  // Of the next two other owners.

  bool is_shared() const { return !later.empty() && later.front().level == first.level; }
  bool is_crowded() const { return later.size() == 2; }
};

// The search outward from many threads at once, level by level. An object belongs to the owner that reaches it first,
// and is not entered when two reach it together. Each owner has a budget, so large private data is left unexplored.
class Reach {
 public:
  enum class Effort : std::uint8_t { Quick, Thorough };

  Reach(const Scene& scene, std::span<const ThreadIndex> threads, std::span<const Pool> pools,
        std::span<const Executor> executors, const Barriers& barriers, Effort effort);

  // Whether some owner used up its budget.
  bool is_cut_short() const { return is_cut_short_; }

  const Visit* visit(ObjectId id) const;
  // The arrivals at a loan's handle, or in a frame at its record: one for each owner.
  std::span<const Arrival> arrivals_at_loan(ObjectId id) const;
  // The arrivals that led to this one, from the owner's root, and itself.
  std::vector<Arrival> path_to(const Arrival& arrival) const;

 private:
  struct Target {
    std::size_t loan = 0;
    bool is_record = false;
    std::vector<Arrival> arrivals;
  };

  void read_references(ObjectId id, std::size_t most);  // Into `references_`.
  void arrive(const Arrival& arrival);
  Visit& add_visit(const Arrival& arrival);
  void expand(const Visit& visit);
  bool may_hold_far_away(Owner owner) const;
  void enter_thread(ThreadIndex thread);
  void enter_frames(ThreadIndex thread, std::uint32_t level);
  void search(std::span<const ThreadIndex> threads, std::span<const Executor> executors);

  const Scene& scene_;
  const Barriers& barriers_;
  std::deque<Visit> visits_;
  IdMap<Visit*> visit_by_id_;
  std::deque<Target> targets_;
  IdMap<Target*> target_by_id_;
  std::vector<bool> loan_found_;
  std::size_t loans_missing_ = 0;
  std::vector<std::size_t> budgets_;
  bool is_cut_short_ = false;
  std::vector<bool> is_waiter_;  // By owner: it waits for a pool.
  bool has_waiters_ = false;
  std::vector<std::vector<const Visit*>> levels_;
  std::vector<Reference> references_;
};

}  // namespace dumpsleuth
