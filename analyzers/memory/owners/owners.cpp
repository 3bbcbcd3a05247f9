#include "analyzers/memory/owners/owners.h"

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/java/names.h"
#include "analyzers/memory/gauges.h"
#include "analyzers/memory/labels.h"
#include "analyzers/memory/owners/piles.h"
#include "analyzers/memory/owners/purpose.h"
#include "analyzers/memory/owners/sharing.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kMostOwners = 30;
constexpr std::size_t kMostClasses = 3;

// Boxes that the JDK puts around an entry.
bool is_wrapping(const Crowd& crowd) {
  const std::string_view name = crowd.type != nullptr ? std::string_view(crowd.type->name) : "";
  return name.empty() || crowd.is_statics || name == "java.lang.Object[]" ||
         (is_collection_part(crowd.type) && !is_jdk_collection(crowd.type)) || name.ends_with("Node[]") ||
         name.ends_with("Map$Node") || name.starts_with("java.util.concurrent.Executors$") ||
         name.ends_with("ThreadLocalMap$Entry");
}

// The application's classes among a pile's crowds, or else a library's, or else the JDK's.
std::vector<ClassShare> entry_classes_of(const Crowds& crowds, const Authors& authors, const ObjectPile& pile) {
  constexpr std::size_t kMostShown = 2;
  std::vector<CrowdIndex> way;
  for (CrowdIndex at = pile.end; at >= pile.entries && at != Crowds::kRoot; at = crowds[at].parent)
    way.insert(way.begin(), at);
  // A map's keys may take more than its values, and say less.
  const auto is_jdks = [&](CrowdIndex index) {
    return is_wrapping(crowds[index]) || authors.of(crowds[index].type->name) == Author::Jdk;
  };
  const auto is_value = [&](CrowdIndex index) {
    return !is_jdks(index) && crowds[index].own.objects * 10 >= pile.entry_count * 9;
  };
  const auto value = std::ranges::find_if(pile.members, is_value);
  if (std::ranges::all_of(way, is_jdks) && value != pile.members.end()) way = {*value};

  for (const Author wanted : {Author::Application, Author::Library, Author::Jdk}) {
    std::vector<ClassShare> classes;
    for (const CrowdIndex index : way) {
      const Crowd& crowd = crowds[index];
      if (is_wrapping(crowd) || authors.of(crowd.type->name) != wanted) continue;
      // A string's array is no news.
      if (!classes.empty() && classes.back().name == "java.lang.String") break;
      classes.push_back({crowd.type->name, crowd.sample_is_most ? 1 : crowd.own.objects, crowd.kept.bytes});
      // Those further down a bucket's chain may be a crowd of their own.
      for (const CrowdIndex other : wanted != Author::Jdk ? std::span(pile.members) : std::span<const CrowdIndex>()) {
        if (other != index && crowds[other].type == crowd.type) classes.back().objects += crowds[other].own.objects;
      }
    }
    // A library's outer classes are its own nodes.
    const std::size_t extra = classes.size() - std::min(classes.size(), kMostShown);
    if (wanted == Author::Library) classes.erase(classes.begin(), classes.begin() + extra);
    classes.resize(std::min(classes.size(), kMostShown));
    if (!classes.empty()) return classes;
  }
  return {};
}

std::vector<ClassShare> contents_of(const Crowds& crowds, std::span<const CrowdIndex> members) {
  std::map<std::string_view, Amount> by_name;
  for (const CrowdIndex index : members) {
    if (crowds[index].type != nullptr && !crowds[index].is_statics)
      by_name[crowds[index].type->name] += crowds[index].own;
  }
  std::vector<ClassShare> classes;
  classes.reserve(by_name.size());
  for (const auto& [name, amount] : by_name) classes.push_back({std::string(name), amount.objects, amount.bytes});
  std::stable_sort(classes.begin(), classes.end(), [](const auto& a, const auto& b) { return a.bytes > b.bytes; });
  classes.resize(std::min(classes.size(), kMostClasses));
  return classes;
}

// The threads at the top of the ways to some objects, or the one that has nearly all. Ways that meet are climbed once.
std::vector<ObjectId> threads_above(const Crowds& crowds, const std::vector<KeeperTree::Rank>& objects) {
  const KeeperTree& tree = crowds.tree();
  std::map<KeeperTree::Rank, std::size_t> pending;  // With the number of objects below each.
  for (const KeeperTree::Rank object : objects) ++pending[object];
  std::vector<KeeperTree::Rank> tops;
  while (!pending.empty()) {
    auto [at, count] = std::pair<KeeperTree::Rank, std::size_t>(*pending.rbegin());
    pending.erase(at);
    const KeeperTree::Rank floor = pending.empty() ? 0 : pending.rbegin()->first;
    while (at > floor && tree.keeper_of(at) != 0) at = tree.keeper_of(at);
    if (at <= floor) {
      pending[at] += count;
    } else if (count * 5 >= objects.size() * 4) {
      tops = {at};
      break;
    } else {
      tops.insert(tops.begin(), at);
    }
  }
  std::vector<ObjectId> threads = tree.objects_at(tops);
  std::erase_if(threads, [&](ObjectId top) { return !JavaObject(tree.heap(), top).is_a("java.lang.Thread"); });
  return threads;
}

// A frame with the container in a local, or else one of the class that has the field. One that ran out comes first.
std::optional<ThreadFrame> user_of(const Heap& heap, const Namer& namer, const Naming& naming) {
  std::set<ObjectId> parts;
  for (const TrailStep& step : std::span(naming.trail).subspan(naming.keeper_step)) parts.insert(step.object);
  std::optional<ThreadFrame> found;
  for (const HeapThread& thread : heap.threads()) {
    const bool has_thrown = is_getting_error(thread.stack);
    if (found && !has_thrown) continue;
    int frame = -1;
    for (const Local& local : thread.locals) {
      const int own = parts.contains(local.object) ? namer.own_frame(thread.stack, local.frame) : -1;
      if (own >= 0 && (frame < 0 || own < frame)) frame = own;
    }
    const int innermost = has_thrown ? namer.own_frame(thread.stack, 0) : -1;
    if (frame < 0 && innermost >= 0 && thread.stack[innermost].class_name == naming.keeper.class_name)
      frame = innermost;
    if (frame >= 0) found = {thread.object, frame};
  }
  return found;
}

// A pile, with those of the same keeper added to it.
struct Holding {
  ObjectPile pile;
  Naming naming;
};

class OwnerSearch {
 public:
  OwnerSearch(const Crowds& crowds, Namer& namer) : crowds_(crowds), namer_(namer) {}

  std::vector<MemoryOwner> run() {
    std::vector<Holding> holdings = merged(find_piles(crowds_));
    const Amount& whole = crowds_[Crowds::kRoot].kept;
    const auto share = [&](const Holding& holding) {
      constexpr std::uint64_t kLittleNative = 4 << 20;  // Every JVM has a few buffers.
      const auto part = [](std::uint64_t some, std::uint64_t all) {
        return static_cast<double>(some) / static_cast<double>(all);
      };
      return std::max(part(holding.pile.amount.bytes, whole.bytes + 1),
                      part(holding.pile.amount.native_bytes, whole.native_bytes + kLittleNative));
    };
    std::stable_sort(holdings.begin(), holdings.end(),
                     [&](const auto& a, const auto& b) { return share(a) > share(b); });
    holdings.resize(std::min(holdings.size(), kMostOwners));

    constexpr double kWorthMore = 0.1;  // The rest of the description costs passes over the heap.
    std::vector<MemoryOwner> owners;
    std::vector<CrowdIndex> shared;
    for (const Holding& holding : holdings) {
      owners.push_back(describe(holding, share(holding) >= kWorthMore));
      if (share(holding) >= kWorthMore) shared.push_back(payload_of(holding.pile));
    }
    const std::vector<std::vector<Keeper>> others = other_keepers_of(crowds_, namer_, shared);
    for (std::size_t at = 0; at < others.size(); ++at) {
      std::copy_if(others[at].begin(), others[at].end(), std::back_inserter(owners[at].shared_with),
                   [&](const Keeper& other) { return other != owners[at].keeper; });
    }
    std::stable_sort(owners.begin(), owners.end(), [](const auto& a, const auto& b) { return a.bytes > b.bytes; });
    return owners;
  }

 private:
  std::vector<Holding> merged(std::vector<ObjectPile> piles) {
    std::vector<KeeperTree::Rank> samples;
    samples.reserve(piles.size());
    for (const ObjectPile& pile : piles) samples.push_back(crowds_[pile.end].sample);
    std::vector<Trail> trails = trails_to(crowds_, samples);
    for (std::size_t at = 0; at < piles.size(); ++at) {
      Trail& trail = trails[at];
      inner_fields_.emplace(piles[at].entries, field_before(trail, piles[at]));
      const auto entry = std::ranges::find(trail, piles[at].entries, &TrailStep::crowd);
      if (entry != trail.end()) trail.erase(entry + 1, trail.end());
    }
    std::vector<Naming> namings = namer_.name(std::move(trails));

    std::vector<Holding> holdings;
    std::map<Keeper, std::size_t> by_keeper;
    for (std::size_t at = 0; at < piles.size(); ++at) {
      const auto [known, is_new] = by_keeper.emplace(namings[at].keeper, holdings.size());
      if (is_new) {
        holdings.push_back({std::move(piles[at]), std::move(namings[at])});
        continue;
      }
      ObjectPile& pile = holdings[known->second].pile;
      pile.amount += piles[at].amount;
      pile.members.insert(pile.members.end(), piles[at].members.begin(), piles[at].members.end());
      const bool is_beside = crowds_[pile.entries].parent == crowds_[piles[at].entries].parent;
      if (!is_beside && crowds_[pile.entries].type == crowds_[piles[at].entries].type)
        pile.entry_count += piles[at].entry_count;
    }
    return holdings;
  }

  // The application's field that has the inner pile.
  std::optional<Keeper> field_before(const Trail& trail, const ObjectPile& pile) const {
    std::optional<Keeper> found;
    for (const TrailStep& step : trail) {
      const bool is_between = step.crowd > pile.entries && step.crowd <= pile.inner;
      if (is_between && step.declaring != nullptr && !is_synthetic_field(step.field) &&
          namer_.authors().of(step.declaring->name) == Author::Application) {
        found = {Keeper::Kind::Field, step.declaring->name, std::string(step.field)};
      }
    }
    return found;
  }

  // The outermost crowd of a pile that is not the container's own, and that another container could have too.
  CrowdIndex payload_of(const ObjectPile& pile) const {
    CrowdIndex payload = pile.end;
    CrowdIndex own = Crowds::kRoot;
    for (CrowdIndex at = pile.end; at >= pile.entries && at != Crowds::kRoot; at = crowds_[at].parent) {
      if (is_wrapping(crowds_[at])) continue;
      payload = at;
      if (namer_.authors().of(crowds_[at].type->name) == Author::Application) own = at;
    }
    return own != Crowds::kRoot ? own : payload;
  }

  MemoryOwner describe(const Holding& holding, bool is_large) const {
    constexpr std::size_t kMostSamples = 64;
    const auto& [pile, naming] = holding;
    MemoryOwner owner = owner_by(crowds_, naming);
    owner.in_entries = inner_fields_.at(pile.entries);
    owner.entries = pile.entry_count;
    owner.objects = pile.amount.objects;
    owner.bytes = pile.amount.bytes;
    owner.native_bytes = pile.amount.native_bytes;
    owner.entry_classes = entry_classes_of(crowds_, namer_.authors(), pile);
    const auto is_own = [&](const std::string& name) { return namer_.authors().of(name) == Author::Application; };
    owner.is_applications =
        is_own(owner.keeper.class_name) || std::ranges::any_of(owner.entry_classes, is_own, &ClassShare::name);
    owner.contents = contents_of(crowds_, pile.members);

    // Only the narrowest place tells how many containers there are: a crowd of lists may have but one with this class.
    owner.containers = owner.entries;
    for (CrowdIndex at = crowds_[pile.entries].parent; at != Crowds::kRoot; at = crowds_[at].parent) {
      owner.containers = std::min(owner.containers, crowds_[at].own.objects);
      if (at <= naming.trail[naming.keeper_step].crowd) break;
    }
    const JavaObject container(crowds_.tree().heap(), owner.address);
    if (owner.containers == 1 && is_jdk_collection(container.type())) {
      // Entries that are also kept in some shorter way are missing from the crowd.
      const std::uint64_t stated = stated_size(container).value_or(0);
      if (stated * 2 >= owner.entries) owner.entries = stated;
    }
    owner.use = use_of(naming.trail, naming.keeper_step, owner.entries > owner.containers);
    owner.limit = limit_of(crowds_.tree(), std::span(naming.trail).subspan(naming.keeper_step), owner.entries);

    const bool is_threads_own =
        owner.keeper.kind == Keeper::Kind::Local || owner.keeper.kind == Keeper::Kind::ThreadLocal;
    if (is_large && is_threads_own && !crowds_[pile.end].sample_is_most) {
      owner.threads = threads_above(crowds_, crowds_.some_of(pile.end, kMostSamples));
    }
    if (is_large && !owner.used_at) owner.used_at = user_of(crowds_.tree().heap(), namer_, naming);
    return owner;
  }

  const Crowds& crowds_;
  Namer& namer_;
  std::map<CrowdIndex, std::optional<Keeper>> inner_fields_;  // By a pile's entries.
};

}  // namespace

MemoryOwner owner_by(const Crowds& crowds, const Naming& naming) {
  const TrailStep& container = naming.trail[naming.container_step];
  MemoryOwner owner{.keeper = naming.keeper,
                    .inside = naming.inside,
                    .container = std::string(container.class_name()),
                    .address = container.object,
                    .path = path_of(std::span(naming.trail).first(naming.container_step + 1)),
                    .used_at = naming.frame};
  const TrailStep& root = naming.trail.front();
  if (JavaObject(crowds.tree().heap(), root.object).is_a("java.lang.Thread")) owner.threads = {root.object};
  return owner;
}

std::vector<MemoryOwner> find_memory_owners(const Crowds& crowds, Namer& namer) {
  return OwnerSearch(crowds, namer).run();
}

}  // namespace dumpsleuth
