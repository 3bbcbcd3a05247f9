#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analyzers/model/custody.h"
#include "analyzers/waits/holders/reach.h"

namespace dumpsleuth {

// Pools do not record their borrowers, and what keeps a connection is the application's own class, under any name.
// So holders are found by who can reach a loan.
struct Ownership {
  std::vector<std::vector<Custody>> by_pool;  // In the order of each pool's loans.
  // Null when nothing is on loan. The search is large, and is kept only for a summary that is being made.
  std::unique_ptr<Barriers> barriers;
  std::unique_ptr<Reach> reach;
};

Ownership find_owners(const Scene& scene, std::span<const Pool> pools, std::span<const Executor> executors);

}  // namespace dumpsleuth
