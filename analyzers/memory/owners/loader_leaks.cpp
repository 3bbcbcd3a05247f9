#include "analyzers/memory/owners/loader_leaks.h"

#include <algorithm>
#include <map>

#include "analyzers/java/object.h"
#include "analyzers/memory/owners/owners.h"
#include "analyzers/memory/owners/piles.h"

namespace dumpsleuth {
namespace {

std::vector<ClassLoaderInfo> suspect_loaders(const KeeperTree& tree) {
  constexpr std::size_t kManyLoaders = 20;
  std::vector<ClassLoaderInfo> stopped;
  std::map<std::string_view, std::vector<ClassLoaderInfo>> by_class;
  for (ClassLoaderInfo& loader : class_loaders_of(tree.heap())) {
    if (!tree.is_strongly_reachable(loader.object)) continue;
    (loader.is_stopped ? stopped : by_class[JavaObject(tree.heap(), loader.object).class_name()])
        .push_back(std::move(loader));
  }
  const auto class_count = [](const std::vector<ClassLoaderInfo>& loaders) {
    std::size_t count = 0;
    for (const ClassLoaderInfo& loader : loaders) count += loader.classes.size();
    return count;
  };
  std::vector<ClassLoaderInfo>* most = &stopped;
  for (auto& [name, loaders] : by_class) {
    // Reflection makes a loader for each method that is called often.
    const bool is_usual = name.ends_with(".DelegatingClassLoader") && !stopped.empty();
    if (loaders.size() >= kManyLoaders && !is_usual && class_count(loaders) > class_count(*most)) most = &loaders;
  }
  return std::move(*most);
}

}  // namespace

LoaderLeak::LoaderLeak(const KeeperTree& tree, const Shapes& shapes) : tree_(tree), suspects_(suspect_loaders(tree)) {
  if (!suspects_.empty()) find_ways_in(shapes);
}

void LoaderLeak::find_ways_in(const Shapes& shapes) {
  constexpr std::size_t kMostVoters = 25;
  Flags is_inside(tree_.size());
  std::vector<bool> is_theirs(tree_.heap().classes().size());
  for (const ClassLoaderInfo& loader : suspects_) {
    is_inside.set(tree_.rank_of(loader.object));
    for (const HeapClass* type : loader.classes) is_theirs[type->index] = true;
  }
  for (KeeperTree::Rank rank = 1; rank < tree_.first_weak(); ++rank) {
    const ObjectShape& shape = shapes[rank];
    const HeapClass* type = shape.represents != nullptr ? shape.represents : shape.type;
    if (is_inside[tree_.keeper_of(rank)] || (type != nullptr && is_theirs[type->index])) is_inside.set(rank);
    if (is_inside[rank]) kept_ += shape.amount;
  }
  for (std::size_t at = 0; at < suspects_.size(); at += suspects_.size() / kMostVoters + 1) {
    KeeperTree::Rank rank = tree_.rank_of(suspects_[at].object);
    while (is_inside[tree_.keeper_of(rank)]) rank = tree_.keeper_of(rank);
    ways_in_.push_back(rank);
  }
}

std::optional<LoaderPile> LoaderLeak::describe(const Crowds& crowds, Namer& namer) const {
  if (suspects_.empty()) return std::nullopt;
  const std::vector<Naming> namings = namer.name(ways_in_);
  std::map<Keeper, std::size_t> votes;
  for (const Naming& naming : namings) ++votes[naming.keeper];
  const Naming& naming = *std::max_element(namings.begin(), namings.end(), [&](const Naming& a, const Naming& b) {
    return votes[a.keeper] < votes[b.keeper];
  });

  LoaderPile pile{.loader_class = std::string(JavaObject(tree_.heap(), suspects_.front().object).class_name()),
                  .are_stopped = suspects_.front().is_stopped,
                  .loaders = suspects_.size(),
                  .pin = owner_by(crowds, naming)};
  for (const ClassLoaderInfo& loader : suspects_) pile.classes += loader.classes.size();
  pile.pin.path = path_of(naming.trail);
  pile.pin.entries = suspects_.size() * votes[naming.keeper] / namings.size();
  pile.pin.entry_classes = {{std::string(naming.trail.back().class_name()), pile.pin.entries, kept_.bytes}};
  pile.pin.objects = kept_.objects;
  pile.pin.bytes = kept_.bytes;
  pile.pin.native_bytes = kept_.native_bytes;
  return pile;
}

}  // namespace dumpsleuth
