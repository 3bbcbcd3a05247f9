#include "analyzers/memory/owners/sharing.h"

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/memory/owners/piles.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kSharingSamples = 12;
constexpr std::size_t kMostReferrers = 10'000;

bool is_at_or_below(const Crowds& crowds, CrowdIndex crowd, CrowdIndex above) {
  while (crowd > above) crowd = crowds[crowd].parent;
  return crowd == above;
}

}  // namespace

std::vector<std::vector<Keeper>> other_keepers_of(const Crowds& crowds, Namer& namer,
                                                  std::span<const CrowdIndex> wanted) {
  const KeeperTree& tree = crowds.tree();
  std::vector<KeeperTree::Rank> samples;
  std::map<CrowdIndex, std::size_t> sample_counts;
  for (const CrowdIndex crowd : wanted) {
    if (crowds[crowd].own.objects < kSharingSamples) continue;
    const std::vector<KeeperTree::Rank> some = crowds.some_of(crowd, kSharingSamples);
    samples.insert(samples.end(), some.begin(), some.end());
    sample_counts[crowd] = some.size();
  }

  struct Votes {
    std::set<ObjectId> samples;
    KeeperTree::Rank referrer = 0;
  };
  std::map<std::pair<CrowdIndex, CrowdIndex>, Votes> by_crowds;  // The sample's, and the referrer's.
  for (const Reference& reference : tree.heap().referrers(tree.objects_at(samples), kMostReferrers).items) {
    if (!tree.is_strongly_reachable(reference.from) || tree.rank_of(reference.to) == 0) continue;
    const CrowdIndex kept = crowds.crowd_of(tree.rank_of(reference.to));
    const CrowdIndex keeper = crowds.crowd_of(tree.rank_of(reference.from));
    if (keeper == crowds[kept].parent || is_at_or_below(crowds, keeper, kept)) continue;
    Votes& votes = by_crowds[{kept, keeper}];
    votes.samples.insert(reference.to);
    votes.referrer = tree.rank_of(reference.from);
  }
  std::erase_if(by_crowds, [](const auto& entry) { return entry.second.samples.size() < 2; });

  std::vector<KeeperTree::Rank> referrers;
  referrers.reserve(by_crowds.size());
  for (const auto& entry : by_crowds) referrers.push_back(entry.second.referrer);
  std::vector<Trail> trails = trails_to(crowds, referrers);
  for (Trail& trail : trails) {
    const auto entry = std::ranges::find(trail, entries_above(crowds, trail.back().crowd), &TrailStep::crowd);
    if (entry != trail.end()) trail.erase(entry + 1, trail.end());
  }
  const std::vector<Naming> namings = namer.name(std::move(trails));

  // A linked list is two crowds, one from each end.
  std::map<std::pair<CrowdIndex, Keeper>, std::set<ObjectId>> by_keeper;
  auto naming = namings.begin();
  for (auto& [pair, votes] : by_crowds) by_keeper[{pair.first, (naming++)->keeper}].merge(votes.samples);
  std::vector<std::vector<Keeper>> others(wanted.size());
  for (const auto& [key, kept] : by_keeper) {
    if (kept.size() * 4 >= sample_counts[key.first] * 3)
      others[std::ranges::find(wanted, key.first) - wanted.begin()].push_back(key.second);
  }
  return others;
}

}  // namespace dumpsleuth
