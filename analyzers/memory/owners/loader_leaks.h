#pragma once

#include <optional>
#include <vector>

#include "analyzers/memory/loaders.h"
#include "analyzers/memory/owners/naming.h"

namespace dumpsleuth {

// Finds class loaders that are alive though stopped, or else a great many of one class, and what pins them.
class LoaderLeak {
 public:
  // `shapes` are by rank.
  LoaderLeak(const KeeperTree& tree, const Shapes& shapes);

  std::optional<LoaderPile> describe(const Crowds& crowds, Namer& namer) const;

 private:
  void find_ways_in(const Shapes& shapes);

  const KeeperTree& tree_;
  std::vector<ClassLoaderInfo> suspects_;
  Amount kept_;
  // For some of the loaders, the first object on the way to it that is the loader, one of its classes or an instance.
  std::vector<KeeperTree::Rank> ways_in_;
};

}  // namespace dumpsleuth
