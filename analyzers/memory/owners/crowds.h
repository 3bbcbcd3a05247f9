#pragma once

#include <cstdint>
#include <vector>

#include "analyzers/memory/owners/keeper_tree.h"

namespace dumpsleuth {

using CrowdIndex = std::uint32_t;

// The objects of one class that are kept in the same way: by the same field of the objects of another crowd. All the
// links of a chain or a tree are one crowd, and so are the Class objects of one name, whoever keeps them.
struct Crowd {
  CrowdIndex parent = 0;  // Lower than the crowd's own index.
  const HeapClass* type = nullptr;
  bool is_statics = false;  // Then `type` is the class that its Class objects stand for.
  bool is_chain = false;    // Some of its objects keep others of them.
  Amount own;
  Amount kept;  // With the crowds below it.
  KeeperTree::Rank sample = 0;
  bool sample_is_most = false;  // One object takes most of the crowd's memory.

  bool is_array() const { return type != nullptr && !is_statics && type->name.ends_with("[]"); }
};

// A keeper tree folded into crowds. Sixty threads with a small list each are one path here, with the sum of the lists.
class Crowds {
 public:
  static constexpr CrowdIndex kRoot = 0;
  // What no strong path reaches. These have no parent, and are not counted in the root.
  static constexpr CrowdIndex kSoft = 1;
  static constexpr CrowdIndex kFinalizable = 2;
  static constexpr CrowdIndex kWeak = 3;
  static constexpr CrowdIndex kFirstStrong = 4;

  // Uses up `shapes`, which are by rank.
  Crowds(const KeeperTree& tree, Shapes shapes);

  const KeeperTree& tree() const { return tree_; }
  CrowdIndex size() const { return crowds_.size(); }
  const Crowd& operator[](CrowdIndex index) const { return crowds_[index]; }
  CrowdIndex crowd_of(KeeperTree::Rank rank) const { return by_rank_[rank]; }
  // The objects that wait for their finalizer, by class index.
  const std::vector<ClassTotal>& finalizable() const { return finalizable_; }

  // About `most` of a crowd's objects, evenly spread. Costs a pass over the tree.
  std::vector<KeeperTree::Rank> some_of(CrowdIndex crowd, std::size_t most) const;

 private:
  class Folder;

  const KeeperTree& tree_;
  std::vector<Crowd> crowds_;
  std::vector<ClassTotal> finalizable_;
  LargeArray<CrowdIndex> by_rank_;
};

}  // namespace dumpsleuth
