#pragma once

#include <span>
#include <vector>

#include "analyzers/model/custody.h"
#include "analyzers/waits/holders/reach.h"

namespace dumpsleuth {

// One owner's way to a loan.
struct Claim {
  Owner owner = 0;
  std::size_t distance = 0;
  std::vector<Reference> path;
  int frame = -1;
  ObjectId shared_at = 0;   // The object on the way that another owner reaches as soon.
  bool is_crowded = false;  // Three owners or more reach some object on the way.
};

// Adds the claims of all who reach `arrival`'s object, or an object on the way to it. `rest` leads on to the loan.
void add_claims(const Reach& reach, const Arrival& arrival, std::span<const Reference> rest,
                std::vector<Claim>& claims);

// Owners that merely watch what several others hold: a reporter with a registry of all connections.
std::vector<bool> find_observers(std::span<const std::vector<Claim>> claims_by_loan, std::size_t owners);

// Settles who has a loan that at least one owner claims.
void settle(const Scene& scene, std::vector<Claim> claims, const std::vector<bool>& observers, Custody& custody);

}  // namespace dumpsleuth
