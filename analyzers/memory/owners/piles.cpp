#include "analyzers/memory/owners/piles.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analyzers/java/names.h"
#include "analyzers/memory/labels.h"

namespace dumpsleuth {
namespace {

constexpr std::uint64_t kShareOfHeavy = 500;  // A crowd with less than one part in so many goes with the one above.
constexpr double kLeastFanOut = 8;

std::uint64_t weight_of(const Amount& amount) { return amount.bytes + amount.native_bytes; }

// The crowds from a root down to one, and by how much the number of objects grows at each.
class Spine {
 public:
  Spine(const Crowds& crowds, CrowdIndex end, std::uint64_t count_at_end) : crowds_(crowds) {
    std::vector<double> counts;
    // Of 400 beans only one leads on, so what counts is the narrowest place from here down.
    double narrowest = static_cast<double>(count_at_end);
    for (CrowdIndex at = end; at != Crowds::kRoot; at = crowds[at].parent) {
      if (at != end) narrowest = std::min(narrowest, static_cast<double>(crowds[at].own.objects));
      steps_.insert(steps_.begin(), at);
      counts.insert(counts.begin(), narrowest);
    }
    fan_outs_.assign(steps_.size(), 1);
    for (std::size_t at = 1; at < steps_.size(); ++at) fan_outs_[at] = counts[at] / counts[at - 1];
  }

  CrowdIndex entries() const { return steps_[entries_step()]; }
  CrowdIndex inner() const {
    const std::size_t step = widest_after(entries_step());
    return step < steps_.size() ? steps_[step] : Crowds::kRoot;
  }

 private:
  // The size of the spine when there is no step that fans out.
  std::size_t widest_after(std::size_t step) const {
    const auto widest = std::max_element(fan_outs_.begin() + step + 1, fan_outs_.end());
    return widest != fan_outs_.end() && *widest >= kLeastFanOut ? widest - fan_outs_.begin() : steps_.size();
  }

  // The outer place wins a near tie: 700 results of 100 rows are too many results, but 20 rooms with 5,000 messages
  // each have too many messages.
  std::size_t entries_step() const {
    constexpr double kOuterBias = 1.5;
    for (std::size_t step = 1; step < steps_.size(); ++step) {
      if (fan_outs_[step] < kLeastFanOut) continue;
      const std::size_t inner = widest_after(step);
      if (inner == steps_.size()) return step;
      if (std::pow(fan_outs_[step], kOuterBias) >= fan_outs_[inner] && !is_partition(step, inner)) return step;
    }
    return steps_.size() - 1;
  }

  // Whether the outer objects are only the segments or chunks of one container.
  bool is_partition(std::size_t outer, std::size_t inner) const {
    const HeapClass* type = crowds_[steps_[outer]].type;
    const auto is_table = [&](CrowdIndex between) {
      const Crowd& crowd = crowds_[between];
      return crowd.is_array() || (crowd.type != nullptr && crowd.type->name.ends_with(".AtomicReferenceArray"));
    };
    if (type == nullptr || !std::all_of(steps_.begin() + outer + 1, steps_.begin() + inner, is_table)) return false;
    if (crowds_[steps_[outer]].is_array()) return crowds_[steps_[outer]].is_chain;
    // A map's node has its value in the same way, but is the JDK's.
    return is_table(steps_[outer]) || (!is_jdk_class(type->name) && type->name.find('$') != std::string::npos);
  }

  const Crowds& crowds_;
  std::vector<CrowdIndex> steps_;
  std::vector<double> fan_outs_;
};

std::uint64_t count_of(const Crowd& crowd) { return crowd.sample_is_most ? 1 : crowd.own.objects; }

// A heavy crowd, with the light ones below it.
struct Load {
  Amount amount;
  std::vector<CrowdIndex> members;
  CrowdIndex largest_light = Crowds::kRoot;  // Of its children.
  std::uint64_t light_children = 0;
};

std::map<CrowdIndex, Load> find_loads(const Crowds& crowds) {
  const Amount& whole = crowds[Crowds::kRoot].kept;
  std::map<CrowdIndex, Load> loads;
  std::vector<Load*> load_of(crowds.size());
  for (CrowdIndex index = Crowds::kFirstStrong; index < crowds.size(); ++index) {
    const Crowd& crowd = crowds[index];
    const bool is_heavy =
        crowd.kept.bytes * kShareOfHeavy > whole.bytes || crowd.kept.native_bytes * kShareOfHeavy > whole.native_bytes;
    Load* load = load_of[index] = is_heavy ? &loads[index] : load_of[crowd.parent];
    if (load == nullptr) continue;
    load->amount += crowd.own;
    load->members.push_back(index);
    if (is_heavy || load->members.front() != crowd.parent) continue;
    load->light_children += crowd.own.objects;
    if (load->largest_light == Crowds::kRoot || weight_of(crowd.kept) > weight_of(crowds[load->largest_light].kept)) {
      load->largest_light = index;
    }
  }
  return loads;
}

// An array's elements may be of many classes, and a linked list is entered from both ends.
std::uint64_t count_entries(const Crowds& crowds, CrowdIndex entries) {
  const Crowd& first = crowds[entries];
  if (first.sample_is_most) return 1;
  const bool is_in_array = crowds[first.parent].is_array();
  if (!is_in_array && !first.is_chain) return first.own.objects;
  std::uint64_t count = 0;
  for (CrowdIndex index = std::max(first.parent + 1, Crowds::kFirstStrong); index < crowds.size(); ++index) {
    const Crowd& other = crowds[index];
    if (other.parent == first.parent && (is_in_array || other.type == first.type)) count += other.own.objects;
  }
  return count;
}

}  // namespace

CrowdIndex entries_above(const Crowds& crowds, CrowdIndex end) {
  return Spine(crowds, end, count_of(crowds[end])).entries();
}

std::vector<ObjectPile> find_piles(const Crowds& crowds) {
  std::map<CrowdIndex, ObjectPile> by_place;
  std::map<CrowdIndex, std::uint64_t> largest_load;
  for (const auto& [index, load] : find_loads(crowds)) {
    // An array goes with its elements, whether or not they are heavy.
    const bool has_light_elements = crowds[index].is_array() && load.largest_light != Crowds::kRoot;
    const CrowdIndex end = has_light_elements ? load.largest_light : index;
    const Spine spine(crowds, end, has_light_elements ? load.light_children : count_of(crowds[index]));
    const CrowdIndex entries = spine.entries();
    const CrowdIndex above = crowds[entries].parent;
    const CrowdIndex place = crowds[above].is_array() ? above : entries;
    ObjectPile& pile = by_place[place];
    pile.amount += load.amount;
    pile.members.insert(pile.members.end(), load.members.begin(), load.members.end());
    if (weight_of(load.amount) < largest_load[place]) continue;
    largest_load[place] = weight_of(load.amount);
    pile.entries = entries;
    pile.inner = spine.inner();
    pile.end = end;
  }

  constexpr std::size_t kMostPiles = 200;
  std::vector<ObjectPile> piles;
  piles.reserve(by_place.size());
  for (auto& entry : by_place) piles.push_back(std::move(entry.second));
  std::stable_sort(piles.begin(), piles.end(),
                   [](const ObjectPile& a, const ObjectPile& b) { return weight_of(a.amount) > weight_of(b.amount); });
  piles.resize(std::min(piles.size(), kMostPiles));
  for (ObjectPile& pile : piles) pile.entry_count = count_entries(crowds, pile.entries);
  return piles;
}

}  // namespace dumpsleuth
