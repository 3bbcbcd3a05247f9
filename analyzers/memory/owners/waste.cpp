#include "analyzers/memory/owners/waste.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "analyzers/memory/labels.h"
#include "analyzers/memory/owners/naming.h"

namespace dumpsleuth {
namespace {

struct ArrayContent {
  std::uint64_t hash;  // Of the class and the elements.
  std::uint64_t bytes;
  KeeperTree::Rank rank;
};

struct Wasted {
  Waste::Kind kind;
  KeeperTree::Rank rank;
  std::uint64_t bytes;
};

std::optional<Wasted> waste_in(const JavaObject& collection, std::uint64_t own_bytes, KeeperTree::Rank rank) {
  constexpr std::uint64_t kLeastSlots = 16;
  // A set or a wrapper is judged by what it wraps.
  const std::optional<std::uint64_t> size =
      collection.first_of({"map", "m", "c"}) ? std::nullopt : stated_size(collection);
  if (!size) return std::nullopt;
  const JavaObject array = collection.first_of({"elementData", "table", "queue", "items"});
  const std::optional<ObjectDetails> details = collection.heap().contents()->details(array.id(), 0);
  const std::uint64_t slots = details ? details->length.value_or(0) : 0;
  const std::uint64_t array_bytes = slots > 0 ? details->shallow_bytes.value_or(0) : 0;
  if (*size == 0) return Wasted{Waste::Kind::EmptyCollections, rank, own_bytes + array_bytes};
  // Growing leaves a list up to half empty, and a hash table up to five eighths.
  if (slots <= kLeastSlots || slots <= 4 * *size) return std::nullopt;
  return Wasted{Waste::Kind::OversizedCollections, rank, array_bytes / slots * (slots - 2 * *size)};
}

class WasteSearch {
 public:
  explicit WasteSearch(const Crowds& crowds) : crowds_(crowds), tree_(crowds.tree()), heap_(tree_.heap()) {}

  Waste run(std::size_t most) && {
    waste_.live_bytes = crowds_[Crowds::kRoot].kept.bytes;
    read_objects();
    find_duplicates(most);
    name_places(most);
    return std::move(waste_);
  }

 private:
  struct Tally {
    Waste::Total total;
    KeeperTree::Rank example = 0;
  };

  void read_objects() {
    enum class Interest : std::uint8_t { None, Primitives, Collection };
    std::vector<Interest> interests;
    std::size_t arrays = 0;
    const std::vector<ClassTotal> totals = heap_.contents()->class_totals();
    for (const HeapClass* type : heap_.classes()) {
      const std::string& name = type->name;
      const bool has_primitives =
          name.ends_with("[]") && name.find('[') + 2 == name.size() && name.find('.') == name.npos;
      interests.push_back(has_primitives            ? Interest::Primitives
                          : is_jdk_collection(type) ? Interest::Collection
                                                    : Interest::None);
      if (has_primitives) arrays += totals[type->index].instances;
    }
    arrays_ = LargeArray<ArrayContent>(arrays);
    std::mutex adding;
    tree_.objects().for_each_part(false, [&](const HeapPart& part, std::size_t) {
      std::vector<ArrayContent> contents;
      std::vector<Wasted> collections;
      for (const HeapPart::Object& object : part.objects) {
        const Interest interest = interests[object.class_index];
        if (interest == Interest::None || !tree_.is_strongly_reachable(object.id)) continue;
        const KeeperTree::Rank rank = tree_.rank_of(object.id);
        if (interest == Interest::Collection) {
          if (const auto found = waste_in({heap_, object.id}, object.shallow_bytes, rank))
            collections.push_back(*found);
        } else if (const std::string_view bytes = heap_.contents()->bytes_of(object.id); !bytes.empty()) {
          const std::uint64_t sort = 2 * object.class_index + (is_of_string(rank) ? 1 : 0);
          contents.push_back({std::hash<std::string_view>()(bytes) ^ scatter(sort), object.shallow_bytes, rank});
        }
      }
      const std::lock_guard lock(adding);
      contents.resize(std::min(contents.size(), arrays_.size() - array_count_));
      std::copy(contents.begin(), contents.end(), arrays_.begin() + array_count_);
      array_count_ += contents.size();
      for (const Wasted& wasted : collections) add(wasted);
    });
  }

  const Crowd& keepers_of(KeeperTree::Rank rank) const { return crowds_[crowds_.crowd_of(tree_.keeper_of(rank))]; }
  bool is_of_string(KeeperTree::Rank array) const {
    const Crowd& keepers = keepers_of(array);
    return keepers.type != nullptr && !keepers.is_statics && keepers.type->name == "java.lang.String";
  }

  // For a string's array, the string.
  Wasted copy_of(const ArrayContent& array) const {
    if (!is_of_string(array.rank)) return {Waste::Kind::DuplicateArrays, array.rank, array.bytes};
    const Amount& strings = keepers_of(array.rank).own;
    return {Waste::Kind::DuplicateStrings, tree_.keeper_of(array.rank), array.bytes + strings.bytes / strings.objects};
  }

  void add(const Wasted& wasted) {
    Tally& tally = by_crowd_[{wasted.kind, crowds_.crowd_of(wasted.rank)}];
    tally.example = std::max(tally.example, wasted.rank);
    for (Waste::Total* total : {&tally.total, &waste_.totals[static_cast<std::size_t>(wasted.kind)]}) {
      ++total->objects;
      total->bytes += wasted.bytes;
    }
  }

  void find_duplicates(std::size_t most) {
    const std::span arrays(arrays_.begin(), array_count_);
    std::ranges::sort(arrays, {}, [](const ArrayContent& array) { return std::pair(array.hash, array.rank); });
    std::multimap<std::uint64_t, std::span<const ArrayContent>, std::greater<>> largest;
    for (auto first = arrays.begin(), next = first; first != arrays.end(); first = next) {
      while (++next != arrays.end() && next->hash == first->hash) add(copy_of(*next));
      if (next - first == 1) continue;
      largest.emplace(copy_of(*first).bytes * (next - first - 1), std::span(first, next));
      if (largest.size() > most) largest.erase(std::prev(largest.end()));
    }
    std::vector<KeeperTree::Rank> examples;
    for (const auto& [bytes, copies] : largest) {
      examples.push_back(copy_of(copies.front()).rank);
      waste_.duplicates.push_back({.copies = copies.size(), .bytes = bytes});
    }
    const std::vector<ObjectId> ids = tree_.objects_at(examples);
    for (std::size_t at = 0; at < ids.size(); ++at) {
      waste_.duplicates[at].example = ids[at];
      waste_.duplicates[at].class_name = JavaObject(heap_, ids[at]).class_name();
    }
  }

  void name_places(std::size_t most) {
    constexpr std::size_t kMostNamed = 1'000;
    std::vector<std::pair<std::pair<Waste::Kind, CrowdIndex>, Tally>> tallies(by_crowd_.begin(), by_crowd_.end());
    std::ranges::stable_sort(tallies, std::greater(), [](const auto& entry) { return entry.second.total.bytes; });
    tallies.resize(std::min(tallies.size(), kMostNamed));
    std::vector<KeeperTree::Rank> examples;
    examples.reserve(tallies.size());
    for (const auto& entry : tallies) examples.push_back(entry.second.example);
    const std::vector<Naming> namings = Namer(crowds_).name(examples);

    std::map<std::pair<Waste::Kind, Keeper>, std::size_t> known;
    for (std::size_t at = 0; at < tallies.size(); ++at) {
      const auto& [key, tally] = tallies[at];
      const auto [entry, is_new] = known.try_emplace({key.first, namings[at].keeper}, waste_.places.size());
      if (is_new) waste_.places.push_back({key.first, namings[at].keeper, {}, namings[at].trail.back().object});
      waste_.places[entry->second].total.objects += tally.total.objects;
      waste_.places[entry->second].total.bytes += tally.total.bytes;
    }
    std::ranges::stable_sort(waste_.places, std::greater(),
                             [](const Waste::Place& place) { return place.total.bytes; });
    waste_.places.resize(std::min(waste_.places.size(), most));
  }

  const Crowds& crowds_;
  const KeeperTree& tree_;
  const Heap& heap_;
  LargeArray<ArrayContent> arrays_;
  std::size_t array_count_ = 0;
  std::map<std::pair<Waste::Kind, CrowdIndex>, Tally> by_crowd_;
  Waste waste_;
};

}  // namespace

Waste find_waste(const Heap& heap, std::size_t most) {
  const ObjectGraph objects(heap);
  const KeeperTree tree(objects);
  return WasteSearch(Crowds(tree, tree.read_shapes())).run(most);
}

}  // namespace dumpsleuth
