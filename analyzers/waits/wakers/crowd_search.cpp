#include "analyzers/waits/wakers/crowd_search.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

// docs/limits.md states these.
constexpr std::size_t kLeastCrowd = 2'000;
constexpr std::size_t kCrowdSample = 250;

auto gist_of(const Wakers& wakers) {
  return std::tie(wakers.producers, wakers.executors, wakers.servers, wakers.has_timer, wakers.may_have_timer,
                  wakers.is_on_socket, wakers.peer, wakers.is_exhausted);
}

// Places in `awaited`, by stack. Whoever holds something may be part of a cycle, so it is in none.
std::vector<std::vector<std::size_t>> crowds_among(const Investigation& investigation,
                                                   std::span<const Awaited> awaited) {
  const WaitGraph& graph = investigation.graph;
  const std::vector<bool> holds = graph.holders_of(std::vector<bool>(graph.resources.size(), true));
  std::vector<std::size_t> places(awaited.size());
  std::iota(places.begin(), places.end(), 0);
  std::erase_if(places, [&](std::size_t place) { return holds[awaited[place].waiter]; });
  std::vector<std::vector<std::size_t>> crowds = grouped(std::span<const std::size_t>(places), [&](std::size_t place) {
    return investigation.scene.threads[awaited[place].waiter].stack.data();
  });
  std::erase_if(crowds, [](const std::vector<std::size_t>& crowd) { return crowd.size() < kLeastCrowd; });
  return crowds;
}

}  // namespace

std::vector<Wakers> search_wakers_of_crowds(const Investigation& investigation, std::span<const Awaited> awaited,
                                            SearchDepth depth) {
  if (awaited.size() < kLeastCrowd) return search_wakers(investigation, awaited, depth);
  const std::vector<std::vector<std::size_t>> crowds = crowds_among(investigation, awaited);
  std::vector<bool> is_left_out(awaited.size());
  for (const std::vector<std::size_t>& crowd : crowds) {
    const std::size_t stride = crowd.size() / kCrowdSample;
    for (std::size_t rank = 0; rank < crowd.size(); ++rank) is_left_out[crowd[rank]] = rank % stride != 0;
  }
  std::vector<Wakers> found = search_wakers(investigation, awaited, depth, is_left_out);

  for (const std::vector<std::size_t>& crowd : crowds) {
    const Wakers& first = found[crowd.front()];
    const auto agrees = [&](std::size_t place) {
      return is_left_out[place] || gist_of(found[place]) == gist_of(first);
    };
    if (first.is_exhausted || !std::ranges::all_of(crowd, agrees)) return search_wakers(investigation, awaited, depth);
    for (const std::size_t place : crowd) {
      if (!is_left_out[place]) continue;
      found[place] = first;
      found[place].way = {};
    }
  }
  return found;
}

}  // namespace dumpsleuth
