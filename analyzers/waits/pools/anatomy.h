#pragma once

#include <span>
#include <vector>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// What the objects around a pool of an unknown library show of it. Names serve only as programmers' common words.
struct Anatomy {
  std::vector<ObjectId> internals;
  std::vector<Loan> loans;        // One for each item that the pool lists, or that points back at it.
  bool loans_are_listed = false;  // By the pool, so that none of them is garbage from an earlier loan.
  std::optional<std::int64_t> capacity;
  bool counts_all_as_lent = false;
};

// `cores` are the objects whose methods the waiters are in, innermost first. `awaited` are the JDK's objects in which
// they wait.
Anatomy dissect(const Scene& scene, std::span<const JavaObject> cores, std::span<const ObjectId> awaited,
                std::span<const ThreadIndex> waiters);

// Whether `core` has one of the awaited queues in a field that is named like a store of free objects.
bool has_spare_queue(const JavaObject& core, std::span<const ObjectId> awaited);

}  // namespace dumpsleuth
