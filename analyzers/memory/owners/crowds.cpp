#include "analyzers/memory/owners/crowds.h"

#include <unordered_map>

#include "analyzers/java/names.h"
#include "analyzers/java/object.h"
#include "analyzers/memory/labels.h"

namespace dumpsleuth {

class Crowds::Folder {
 public:
  Folder(const Heap& heap, std::vector<Crowd>& crowds) : crowds_(crowds), keys_(kFirstStrong) {
    crowds_.resize(kFirstStrong);
    std::unordered_map<std::string_view, std::uint32_t> by_name;
    for (const HeapClass* type : heap.classes()) {
      classes_.push_back({.name = by_name.emplace(type->name, type->index).first->second,
                          .is_array = type->name.ends_with("[]"),
                          .is_storage = type->name.ends_with("[]") || is_collection_part(type)});
    }
    classes_.push_back({.name = static_cast<std::uint32_t>(classes_.size())});
  }

  // Objects come in the order of their ranks.
  CrowdIndex add(KeeperTree::Rank rank, KeeperTree::Rank keeper, CrowdIndex parent, const ObjectShape& shape) {
    const CrowdIndex index =
        shape.represents != nullptr ? statics_of(*shape.represents) : crowd_for(keeper, parent, shape);
    Crowd& crowd = crowds_[index];
    crowd.is_chain = crowd.is_chain || index == parent;
    crowd.own += shape.amount;
    const std::uint64_t weight = shape.amount.bytes + shape.amount.native_bytes;
    const std::uint64_t total = crowd.own.bytes + crowd.own.native_bytes;
    std::uint64_t& sample_weight = keys_[index].sample_weight;
    // Otherwise one from the later half, since the first few are often reached in some odd way.
    const bool is_due = (crowd.own.objects & (crowd.own.objects - 1)) == 0;
    if (2 * weight > total || (is_due && 2 * sample_weight <= total)) {
      crowd.sample = rank;
      sample_weight = weight;
    }
    crowd.sample_is_most = 2 * sample_weight > total;
    return index;
  }

 private:
  struct ClassFacts {
    std::uint32_t name = 0;  // The index of the first class of that name.
    bool is_array = false;
    bool is_storage = false;
    KeeperTree::Rank last_keeper = 0;
    std::uint32_t kept_by_last = 0;
  };

  struct Key {
    std::uint32_t name = UINT32_MAX;
    std::uint32_t occurrence = 0;
    std::uint32_t depth = 0;
    bool mixes_fields = true;  // The root and arrays keep objects in no particular order.
    std::uint64_t sample_weight = 0;
  };

  static constexpr std::uint32_t kMostOccurrences = (1 << 13) - 1;
  static constexpr int kNameBits = 28;
  // Beyond these, objects are charged to their keeper's crowd.
  static constexpr std::uint32_t kMostDepth = 200;
  static constexpr std::size_t kMostCrowds = 1'000'000;

  ClassFacts& facts_of(const HeapClass* type) { return type != nullptr ? classes_[type->index] : classes_.back(); }

  CrowdIndex statics_of(const HeapClass& type) {
    const auto [entry, is_new] = statics_.try_emplace(facts_of(&type).name, crowds_.size());
    if (is_new) {
      crowds_.push_back({.type = &type, .is_statics = true});
      keys_.push_back({.mixes_fields = false});
    }
    return entry->second;
  }

  // Which field keeps an object is not known, but its keeper's fields were followed in order: two maps in one service
  // are told apart as its first and its second.
  CrowdIndex crowd_for(KeeperTree::Rank keeper, CrowdIndex parent, const ObjectShape& shape) {
    ClassFacts& facts = facts_of(shape.type);
    // An array in an array is a row of a table, but a third one makes them the chunks of a queue.
    const bool is_link = !facts.is_array || keys_[crowds_[parent].parent].name == facts.name;
    if (keys_[parent].name == facts.name && is_link) return parent;
    std::uint32_t occurrence = 0;
    if (!keys_[parent].mixes_fields) {
      facts.kept_by_last = std::exchange(facts.last_keeper, keeper) == keeper ? facts.kept_by_last + 1 : 0;
      occurrence = std::min(facts.kept_by_last, kMostOccurrences);
    }
    const std::uint64_t id =
        ((std::uint64_t{parent} * (kMostOccurrences + 1) + occurrence) << kNameBits) + facts.name + 1;
    if (const CrowdIndex* known = by_key_.find(id)) return *known;
    if (keys_[parent].depth == kMostDepth || crowds_.size() >= kMostCrowds) return parent;
    const CrowdIndex index =
        repeated_or_new(parent, shape.type, {facts.name, occurrence, keys_[parent].depth + 1, facts.is_array});
    by_key_.add(id, index);
    return index;
  }

  // A chain may take several classes for a link: a future, its completion, the next future.
  CrowdIndex repeated_or_new(CrowdIndex parent, const HeapClass* type, const Key& key) {
    constexpr int kLongestLink = 6;
    CrowdIndex above = facts_of(type).is_storage ? kRoot : parent;
    for (int steps = 0; above != kRoot && steps < kLongestLink; ++steps, above = crowds_[above].parent) {
      const bool is_same_step = keys_[above].name == key.name && keys_[above].occurrence == key.occurrence &&
                                keys_[crowds_[above].parent].name == keys_[parent].name;
      if (is_same_step && keys_[parent].name != UINT32_MAX) return above;
    }
    crowds_.push_back({.parent = parent, .type = type});
    keys_.push_back(key);
    return crowds_.size() - 1;
  }

  std::vector<Crowd>& crowds_;
  std::vector<Key> keys_;            // By crowd.
  std::vector<ClassFacts> classes_;  // By class index, and a last one for no class.
  IdMap<CrowdIndex> by_key_;
  std::unordered_map<std::uint32_t, CrowdIndex> statics_;
};

namespace {

CrowdIndex crowd_behind(const HeapClass* reference) {
  if (ancestor_named(reference, "java.lang.ref.SoftReference") != nullptr) return Crowds::kSoft;
  return ancestor_named(reference, "java.lang.ref.FinalReference") != nullptr ? Crowds::kFinalizable : Crowds::kWeak;
}

}  // namespace

Crowds::Crowds(const KeeperTree& tree, Shapes shapes) : tree_(tree), finalizable_(tree.heap().classes().size()) {
  Folder folder(tree.heap(), crowds_);
  by_rank_ = std::move(shapes).relabel(
      [&](KeeperTree::Rank rank, const ObjectShape& shape, const LargeArray<CrowdIndex>& done) {
        const KeeperTree::Rank keeper = tree.keeper_of(rank);
        CrowdIndex index = done[keeper];
        if (rank < tree.first_weak()) return folder.add(rank, keeper, index, shape);
        if (keeper < tree.first_weak()) {
          index = crowd_behind(crowds_[index].type);
          if (index == kFinalizable && shape.type != nullptr)
            finalizable_[shape.type->index] += {1, shape.amount.bytes};
        }
        crowds_[index].own += shape.amount;
        return index;
      });
  for (CrowdIndex index = crowds_.size(); index-- > 0;) {
    crowds_[index].kept += crowds_[index].own;
    if (index >= kFirstStrong) crowds_[crowds_[index].parent].kept += crowds_[index].kept;
  }
}

std::vector<KeeperTree::Rank> Crowds::some_of(CrowdIndex crowd, std::size_t most) const {
  const std::uint64_t stride = std::max<std::uint64_t>(crowds_[crowd].own.objects / most, 1);
  std::vector<KeeperTree::Rank> found;
  std::uint64_t to_skip = stride / 2;
  for (KeeperTree::Rank rank = 1; rank < tree_.size(); ++rank) {
    if (by_rank_[rank] != crowd || to_skip-- != 0) continue;
    found.push_back(rank);
    to_skip = stride - 1;
  }
  return found;
}

}  // namespace dumpsleuth
