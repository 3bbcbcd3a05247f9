#include "analyzers/waits/holders/trace.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analyzers/grouping.h"

namespace dumpsleuth {
namespace {

constexpr int kMostPasses = 16;
constexpr std::size_t kLeastReferences = 10'000;
constexpr std::size_t kReferencesPerGroup = 200;
// The whole way to each link of a long list would be quadratic.
constexpr std::size_t kStepsAtEachEnd = 16;

struct KnownReferrers {
  std::vector<Reference> references;
  bool complete = false;
};

using ReferrersByObject = std::unordered_map<ObjectId, KnownReferrers>;

// The objects that lead to some groups of starts, under one judge.
class BackwardSearch {
 public:
  BackwardSearch(std::span<const std::vector<ObjectId>> starts, std::function<Referrer(const Reference&)> judge)
      : starts_(starts), judge_(std::move(judge)) {}

  // Goes as far as the known referrers allow, and adds the objects whose referrers would take it further.
  void advance(const ReferrersByObject& known, std::vector<ObjectId>& wanted) {
    walk_back(known);
    find_ways();
    for (const ObjectId id : walk_back(known)) {
      if (!nodes_.at(id).is_judged) wanted.push_back(id);
    }
  }

  void append_traces(std::vector<Trace>& traces) {
    spread_gaps();
    for (const std::vector<ObjectId>& group : starts_) traces.push_back(trace_of(group));
  }

 private:
  struct Node {
    bool is_judged = false;
    bool has_gap = true;              // Something that leads to it may be unknown.
    std::vector<Reference> inbound;   // Those that the judge does not ignore.
    std::vector<Reference> followed;  // Outbound, to the nodes that the search came from.
    std::size_t distance = 0;         // From the nearest root; 0 when none is known.
    Reference way;                    // The last step from there.
    ObjectId end_of_head = 0;         // The node that ends that way's first steps.
    bool is_rooted() const { return distance != 0; }
  };

  // The nearest to a root of the objects; null when none has a way.
  const Node* nearest(const std::vector<ObjectId>& group) {
    const Node* best = nullptr;
    for (const ObjectId id : group) {
      const Node& node = nodes_[id];
      if (node.is_rooted() && (best == nullptr || node.distance < best->distance)) best = &node;
    }
    return best;
  }

  void judge_referrers(Node& node, const KnownReferrers& referrers) {
    node.is_judged = true;
    node.has_gap = !referrers.complete;
    for (const Reference& reference : referrers.references) {
      const Referrer verdict = reference.from == reference.to ? Referrer::Ignore : judge_(reference);
      if (verdict == Referrer::Ignore) continue;
      node.inbound.push_back(reference);
      if (verdict == Referrer::Root) {
        roots_.push_back(reference);
        node.distance = 1;
        return;
      }
      nodes_[reference.from].followed.push_back(reference);
    }
  }

  // Returns all that leads to the groups which have no way from a root yet.
  std::vector<ObjectId> walk_back(const ReferrersByObject& known) {
    std::vector<ObjectId> queue;
    std::unordered_set<ObjectId> seen;
    const auto add = [&](ObjectId id) {
      if (seen.insert(id).second) queue.push_back(id);
    };
    for (const std::vector<ObjectId>& group : starts_) {
      if (nearest(group) == nullptr) std::for_each(group.begin(), group.end(), add);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {  // NOLINT(modernize-loop-convert): the queue grows.
      Node& node = nodes_[queue[next]];
      const auto referrers = known.find(queue[next]);
      if (!node.is_judged && referrers != known.end()) judge_referrers(node, referrers->second);
      if (node.is_rooted()) continue;
      for (const Reference& reference : node.inbound) add(reference.from);
    }
    return queue;
  }

  void find_ways() {
    for (auto& [id, node] : nodes_) node.distance = 0;
    std::deque<const Node*> queue;
    const auto arrive = [&](const Reference& way, const Node* from) {
      Node& node = nodes_.at(way.to);
      if (node.is_rooted()) return;
      node.distance = from != nullptr ? from->distance + 1 : 1;
      node.way = way;
      node.end_of_head = node.distance <= kStepsAtEachEnd ? way.to : from->end_of_head;
      queue.push_back(&node);
    };
    for (const Reference& root : roots_) arrive(root, nullptr);
    for (; !queue.empty(); queue.pop_front()) {
      for (const Reference& reference : queue.front()->followed) arrive(reference, queue.front());
    }
  }

  void spread_gaps() {
    std::vector<const Node*> pending;
    for (const auto& [id, node] : nodes_) {
      if (node.has_gap) pending.push_back(&node);
    }
    while (!pending.empty()) {
      const Node* node = pending.back();
      pending.pop_back();
      for (const Reference& reference : node->followed) {
        Node& next = nodes_.at(reference.to);
        if (!std::exchange(next.has_gap, true)) pending.push_back(&next);
      }
    }
  }

  std::vector<Reference> path_to(const Node* node) const {
    std::vector<Reference> path{node->way};
    while (node->distance > 1) {
      const bool skips = path.size() == kStepsAtEachEnd && node->distance > kStepsAtEachEnd;
      node = &nodes_.at(skips ? node->end_of_head : node->way.from);
      path.push_back(node->way);
    }
    std::reverse(path.begin(), path.end());
    return path;
  }

  Trace trace_of(const std::vector<ObjectId>& group) {
    const Node* rooted = nearest(group);
    Trace trace{.exhausted = rooted == nullptr};
    if (rooted != nullptr) trace.path = path_to(rooted);
    std::unordered_set<ObjectId> listed(group.begin(), group.end());
    for (const ObjectId id : group) {
      const Node& node = nodes_[id];
      trace.exhausted = trace.exhausted && !node.has_gap;
      for (const Reference& reference : node.inbound) {
        if (listed.insert(reference.from).second) trace.direct.push_back(reference);
      }
    }
    return trace;
  }

  std::span<const std::vector<ObjectId>> starts_;
  std::function<Referrer(const Reference&)> judge_;
  std::unordered_map<ObjectId, Node> nodes_;
  std::vector<Reference> roots_;
};

std::vector<Trace> run_searches(const Heap& heap, std::span<BackwardSearch> searches, std::size_t groups) {
  ReferrersByObject known;
  std::size_t room = kLeastReferences + kReferencesPerGroup * groups;
  for (int pass = 0;; ++pass) {
    std::vector<ObjectId> wanted;
    for (BackwardSearch& search : searches) search.advance(known, wanted);
    sort_unique(wanted);
    if (wanted.empty() || pass == kMostPasses) break;

    const Listing<Reference> found = heap.referrers(wanted, room);
    if (found.items.size() >= room) break;
    room -= found.items.size();
    for (const ObjectId id : wanted) known[id].complete = found.complete;
    for (const Reference& reference : found.items) known[reference.to].references.push_back(reference);
  }
  std::vector<Trace> traces;
  for (BackwardSearch& search : searches) search.append_traces(traces);
  return traces;
}

}  // namespace

std::vector<Trace> trace_backwards(const Heap& heap, std::span<const std::vector<ObjectId>> starts,
                                   const std::function<Referrer(const Reference&)>& judge) {
  BackwardSearch search(starts, judge);
  return run_searches(heap, {&search, 1}, starts.size());
}

std::vector<Trace> trace_backwards(const Heap& heap, std::span<const std::vector<ObjectId>> starts,
                                   const std::function<Referrer(std::size_t group, const Reference&)>& judge) {
  std::vector<BackwardSearch> searches;
  searches.reserve(starts.size());
  for (std::size_t group = 0; group < starts.size(); ++group) {
    searches.emplace_back(starts.subspan(group, 1), [&judge, group, own = &starts[group]](const Reference& reference) {
      const bool is_own = std::find(own->begin(), own->end(), reference.from) != own->end();
      return is_own ? Referrer::Ignore : judge(group, reference);
    });
  }
  return run_searches(heap, searches, starts.size());
}

}  // namespace dumpsleuth
