#include "analyzers/memory/root_paths.h"

#include <algorithm>
#include <set>

namespace dumpsleuth {
namespace {

// Which edges a search may take.
enum class Edges : std::uint8_t { StrongButNoLocals, Strong, All };

// The last edge of a path.
struct Arrival {
  Node from = 0;
  Node to = 0;
  bool is_strong = true;
};

// Breadth first. A later run, with more kinds of edge, goes on from all that the earlier ones reached.
class PathSearch {
 public:
  PathSearch(const ObjectGraph& objects, Graph graph, std::span<const ObjectId> targets)
      : objects_(objects),
        graph_(std::move(graph)),
        before_(graph_.node_count()),
        queue_(graph_.node_count()),
        is_target_(graph_.node_count()),
        is_seen_(graph_.node_count()),
        is_thread_(graph_.node_count()),
        is_local_(graph_.node_count()) {
    for (const GcRoot& root : objects.roots()) {
      const Node thread = objects.numbers().node(root.thread);
      if (thread != ObjectNumbers::kNone) is_thread_[thread] = is_local_[objects.numbers().node(root.object)] = true;
    }
    for (const ObjectId target : targets) is_target_[objects.numbers().node(target)] = true;
    is_target_[Graph::kRoot] = false;
    is_seen_[Graph::kRoot] = true;
  }

  // Calls `bool arrive(Arrival)` on each edge into a target, until it returns false.
  template <typename Arrive>
  void run(Edges allowed, bool through_targets, Arrive arrive) {
    for (std::size_t next = 0; next < queued_; ++next) {
      const Node from = queue_[next];
      if (is_target_[from] && !through_targets) continue;
      for (auto edge = graph_.first_edge[from]; edge != Graph::kNoEdge; edge = graph_.edge_after(edge)) {
        const Node to = graph_.edge(edge).to;
        if (allowed != Edges::All && graph_.edge(edge).is_weak != 0) continue;
        if (allowed == Edges::StrongButNoLocals && is_thread_[from] && is_local_[to]) continue;
        if (!is_seen_[to]) {
          is_seen_[to] = true;
          before_[to] = from;
          queue_[queued_++] = to;
        }
        if (is_target_[to] && !arrive(Arrival{from, to, allowed != Edges::All})) return;
      }
    }
  }

  RootPath path(const Arrival& arrival) const {
    constexpr std::size_t kStepsAtEachEnd = 15;
    std::vector<Node> nodes{arrival.to, arrival.from};
    while (nodes.back() != Graph::kRoot) nodes.push_back(before_[nodes.back()]);
    std::reverse(nodes.begin(), nodes.end());

    RootPath path{.is_strong = arrival.is_strong};
    for (std::size_t at = 1; at < nodes.size(); ++at) {
      std::size_t skipped = 0;
      if (at == kStepsAtEachEnd + 1 && nodes.size() > at + kStepsAtEachEnd + 1) {
        skipped = nodes.size() - kStepsAtEachEnd - at;
        at += skipped;
      }
      const ObjectId from = at > 1 ? objects_.numbers().object(nodes[at - 1]) : 0;
      const ObjectId to = objects_.numbers().object(nodes[at]);
      path.steps.push_back(
          {reference_name(objects_, from, to).value_or("<class>"), label_of(objects_.heap(), to), skipped});
    }
    return path;
  }

 private:
  const ObjectGraph& objects_;
  Graph graph_;
  LargeArray<Node> before_;
  LargeArray<Node> queue_;
  std::size_t queued_ = 1;
  std::vector<bool> is_target_;
  std::vector<bool> is_seen_;
  std::vector<bool> is_thread_;
  std::vector<bool> is_local_;
};

}  // namespace

std::optional<std::string> reference_name(const ObjectGraph& objects, ObjectId from, ObjectId to) {
  const Heap& heap = objects.heap();
  if (const std::optional<Reference> link = heap.contents()->link(from, to)) return link_name(heap, *link);
  const GcRoot* local = nullptr;
  for (const GcRoot& root : objects.roots()) {
    if (root.object != to) continue;
    if (root.thread == from) return root_description(root);
    local = &root;
  }
  // A local is a root itself when the dump lacks its thread's object.
  return from == 0 && local != nullptr ? std::optional(root_description(*local)) : std::nullopt;
}

std::vector<RootPath> shortest_paths(const ObjectGraph& objects, std::span<const ObjectId> targets, std::size_t most) {
  PathSearch search(objects, objects.read_edges(), targets);
  std::vector<RootPath> paths;
  std::set<std::pair<Node, Node>> last_edges;
  const auto arrive = [&](const Arrival& arrival) {
    if (last_edges.emplace(arrival.from, arrival.to).second) paths.push_back(search.path(arrival));
    return paths.size() < most;
  };
  search.run(Edges::Strong, false, arrive);
  if (paths.empty()) search.run(Edges::All, false, arrive);
  return paths;
}

std::vector<RootPath> path_to_each(const ObjectGraph& objects, std::span<const ObjectGraph::Goal> goals) {
  std::vector<RootPath> paths(goals.size());
  std::vector<ObjectId> targets;
  std::unordered_map<Node, RootPath*> missing;
  for (std::size_t at = 0; at < goals.size(); ++at) {
    missing.emplace(objects.numbers().node(targets.emplace_back(goals[at].object)), &paths[at]);
  }
  const auto search_in = [&](Graph graph, std::initializer_list<Edges> rounds) {
    PathSearch search(objects, std::move(graph), targets);
    const auto arrive = [&](const Arrival& arrival) {
      if (const auto entry = missing.extract(arrival.to)) *entry.mapped() = search.path(arrival);
      return !missing.empty();
    };
    for (const Edges allowed : rounds) {
      if (!missing.empty()) search.run(allowed, true, arrive);
    }
  };
  // Most of a heap is inside the targets, and the way to them seldom leads through that.
  for (const ObjectGraph::Locals locals : {ObjectGraph::Locals::LeftOut, ObjectGraph::Locals::Included}) {
    std::optional<Graph> outside = missing.empty() ? std::nullopt : objects.read_edges_up_to(goals, locals);
    if (!outside) break;
    search_in(std::move(*outside), {Edges::StrongButNoLocals, Edges::Strong});
  }
  if (!missing.empty()) search_in(objects.read_edges(), {Edges::StrongButNoLocals, Edges::Strong, Edges::All});
  return paths;
}

}  // namespace dumpsleuth
