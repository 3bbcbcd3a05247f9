#include "analyzers/memory/owners/merged_paths.h"

#include <algorithm>
#include <set>

#include "analyzers/memory/owners/trails.h"

namespace dumpsleuth {

MergedPaths merge_paths(const Heap& heap, std::span<const HeapClass* const> classes, std::size_t most) {
  constexpr std::size_t kMostTrails = 2'000;
  const ObjectGraph objects(heap);
  const KeeperTree tree(objects);
  const Crowds crowds(tree, tree.read_shapes());
  std::set<std::string_view> names;
  for (const HeapClass* type : classes) names.insert(type->name);

  MergedPaths merged;
  std::vector<const Crowd*> found;
  for (CrowdIndex index = Crowds::kFirstStrong; index < crowds.size(); ++index) {
    const Crowd& crowd = crowds[index];
    if (crowd.type == nullptr || crowd.is_statics || !names.contains(crowd.type->name)) continue;
    found.push_back(&crowd);
    merged.strongly_reachable += crowd.own.objects;
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Crowd* a, const Crowd* b) { return a->own.objects > b->own.objects; });
  found.resize(std::min(found.size(), kMostTrails));
  std::vector<KeeperTree::Rank> samples;
  samples.reserve(found.size());
  for (const Crowd* crowd : found) samples.push_back(crowd->sample);

  const std::vector<Trail> trails = trails_to(crowds, samples);
  for (std::size_t at = 0; at < trails.size(); ++at) {
    std::vector<KeepingStep> path = path_of(trails[at]);
    // Two locals of one thread are two crowds.
    auto way = std::ranges::find(merged.ways, path, &MergedPaths::Way::path);
    if (way == merged.ways.end()) way = merged.ways.insert(way, {0, trails[at].back().object, std::move(path)});
    way->instances += found[at]->own.objects;
  }
  std::ranges::stable_sort(merged.ways, std::greater(), &MergedPaths::Way::instances);
  merged.ways.resize(std::min(merged.ways.size(), most));
  return merged;
}

}  // namespace dumpsleuth
