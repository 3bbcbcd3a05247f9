#include "analyzers/waits/holders/claims.h"

#include <algorithm>
#include <tuple>

#include "analyzers/grouping.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

Claim claim_of(const Reach& reach, const Arrival& arrival, std::span<const Reference> rest) {
  const std::vector<Arrival> way = reach.path_to(arrival);
  Claim claim{.owner = arrival.owner, .distance = arrival.level + rest.size(), .frame = way.front().frame};
  for (const Arrival& step : way) {
    claim.path.push_back(step.via);
    const Visit* visit = reach.visit(step.via.to);
    if (visit == nullptr) continue;
    claim.is_crowded = claim.is_crowded || visit->is_crowded();
    if (visit->is_shared()) claim.shared_at = step.via.to;
  }
  claim.path.insert(claim.path.end(), rest.begin(), rest.end());
  return claim;
}

void add_if_best(Claim claim, std::vector<Claim>& claims) {
  const auto known = std::find_if(claims.begin(), claims.end(), [&](const Claim& c) { return c.owner == claim.owner; });
  if (known == claims.end()) {
    claims.push_back(std::move(claim));
  } else if (claim.distance < known->distance) {
    *known = std::move(claim);
  }
}

bool is_at_task(const Thread& thread) {
  return (thread.gets_on() || thread.disposition == Disposition::Outside) && !names_a_watcher(thread.name);
}

}  // namespace

void add_claims(const Reach& reach, const Arrival& arrival, std::span<const Reference> rest,
                std::vector<Claim>& claims) {
  const Claim own = claim_of(reach, arrival, rest);
  const std::span<const Reference> path = own.path;
  for (std::size_t step = 0; step + rest.size() < path.size(); ++step) {
    const Visit* visit = reach.visit(path[step].to);
    if (visit == nullptr || visit->later.empty()) continue;
    add_if_best(claim_of(reach, visit->later.front(), path.subspan(step + 1)), claims);
  }
  add_if_best(own, claims);
}

std::vector<bool> find_observers(std::span<const std::vector<Claim>> claims_by_loan, std::size_t owners) {
  // An observer shares loans with different owners, each of which shares with fewer.
  std::vector<std::vector<Owner>> partners(owners);
  for (const std::vector<Claim>& claims : claims_by_loan) {
    for (const Claim& claim : claims) {
      for (const Claim& other : claims) {
        if (other.owner != claim.owner) partners[claim.owner].push_back(other.owner);
      }
    }
  }
  for (std::vector<Owner>& others : partners) {
    sort_unique(others);
  }
  std::vector<bool> observers(owners);
  for (Owner owner = 0; owner < owners; ++owner) {
    const auto has_fewer = [&](Owner other) { return partners[other].size() < partners[owner].size(); };
    observers[owner] = std::count_if(partners[owner].begin(), partners[owner].end(), has_fewer) >= 2;
  }
  return observers;
}

void settle(const Scene& scene, std::vector<Claim> claims, const std::vector<bool>& observers, Custody& custody) {
  const auto is_thread = [&](const Claim& claim) { return claim.owner < scene.threads.size(); };
  const auto rank = [&](const Claim& claim) {
    const Thread* thread = is_thread(claim) ? &scene.threads[claim.owner] : nullptr;
    const Activity activity = thread != nullptr ? thread->activity() : Activity::Running;
    const bool is_idle = thread != nullptr && thread->is_idle() && thread->reading.reason != Reason::ReadsMessages;
    const bool stands_by = is_idle || activity == Activity::AwaitingFuture || activity == Activity::Joining;
    // A thread-local may be left over from an earlier loan; a frame's live local is not.
    return std::tuple(bool{observers[claim.owner]}, stands_by, starts_in_thread_local(claim.path), claim.distance,
                      activity != Activity::Network, claim.owner);
  };
  std::sort(claims.begin(), claims.end(), [&](const Claim& a, const Claim& b) { return rank(a) < rank(b); });
  // A borrower's field may be left over from an earlier loan, so it yields to a thread at work with a way of its own.
  const auto overrules_first = [&](const Claim& other) {
    const Claim& first = claims.front();
    const auto is_on_first_way = [&](const Reference& step) {
      return step.to != other.path.back().to && std::ranges::count(first.path, step.to, &Reference::to) > 0;
    };
    return is_thread(first) && scene.threads[first.owner].reading.borrows_from != nullptr && first.path.size() > 1 &&
           is_thread(other) && !observers[other.owner] && other.shared_at == 0 &&
           is_at_task(scene.threads[other.owner]) && !starts_in_thread_local(other.path) &&
           std::ranges::none_of(other.path, is_on_first_way);
  };
  if (const auto rival = std::ranges::find_if(claims, overrules_first); rival != claims.end())
    std::rotate(claims.begin(), rival, rival + 1);
  const Claim& best = claims.front();
  const std::span<const Claim> others = std::span(claims).subspan(1);
  custody.path = best.path;

  const bool is_tied = std::any_of(others.begin(), others.end(), [&](const Claim& other) {
    return other.shared_at == best.shared_at && !observers[other.owner];
  });
  if (observers[best.owner] || (best.shared_at != 0 && (is_tied || best.is_crowded))) {
    custody.kind = Custody::Kind::Kept;
    return;
  }
  custody.kind = is_thread(best) ? Custody::Kind::Held : Custody::Kind::Queued;
  custody.holder = is_thread(best) ? best.owner : best.owner - scene.threads.size();
  custody.frame = best.frame;
  custody.is_doubtful = best.is_crowded;
  for (const Claim& other : others) {
    if (observers[other.owner]) continue;
    if (is_thread(other)) {
      custody.rivals.push_back(other.owner);
    } else {
      custody.is_doubtful = true;
    }
  }
}

}  // namespace dumpsleuth
