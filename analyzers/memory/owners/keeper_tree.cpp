#include "analyzers/memory/owners/keeper_tree.h"

#include <map>

#include "analyzers/memory/large_list.h"

namespace dumpsleuth {

// Breadth first. A node's entry in `first_edge` becomes its rank as soon as it is seen, which saves an array.
class KeeperTree::Search {
 public:
  explicit Search(const ObjectGraph& objects)
      : objects_(objects),
        graph_(objects.read_edges(ObjectGraph::Locals::LeftOut)),
        links_{.keepers = LargeArray<Rank>(graph_.node_count())},
        is_seen_(graph_.node_count()) {}

  Links run() && {
    add(Graph::kRoot, 0);
    queue_.back() = Graph::kNoEdge;
    std::vector<std::pair<Rank, Graph::Cursor>> threads;
    for (const HeapThread& thread : objects_.heap().threads()) {
      if (add(node(thread.object), 0)) threads.emplace_back(links_.count - 1, std::exchange(queue_.back(), 0));
    }
    follow_roots({GcRoot::Kind::SystemClass, GcRoot::Kind::JniGlobal});
    for (const auto& [rank, edges] : threads) follow(rank, edges);
    drain();
    follow_locals();
    follow_roots({GcRoot::Kind::Local, GcRoot::Kind::JniLocal, GcRoot::Kind::Monitor, GcRoot::Kind::Other});

    links_.first_weak = links_.count;
    for (std::size_t at = 0; at < weak_edges_.size(); ++at) {
      add(weak_edges_[at].to, weak_edges_[at].from);
      if (at + 1 == weak_edges_.size()) drain();
    }
    is_seen_.for_each_unset(graph_.node_count(), [&](Node at) { graph_.first_edge[at] = 0; });
    links_.ranks = std::move(graph_.first_edge);
    return std::move(links_);
  }

 private:
  static constexpr Graph::Cursor kFewEdges = 8;

  struct WeakEdge {
    Rank from;
    Node to;
  };

  Node node(ObjectId object) const { return objects_.numbers().node(object); }

  bool add(Node to, Rank keeper) {
    if (is_seen_[to]) return false;
    is_seen_.set(to);
    links_.keepers[links_.count] = keeper;
    queue_.push_back(std::exchange(graph_.first_edge[to], links_.count++));
    return true;
  }

  void follow(Rank from, Graph::Cursor edges) {
    for (Graph::Cursor at = edges; at != Graph::kNoEdge; at = graph_.edge_after(at)) {
      const Graph::Edge edge = graph_.edge(at);
      if (at - edges >= kFewEdges) prefetch_after(at);
      if (edge.is_weak == 0) {
        add(edge.to, from);
      } else if (!is_seen_[edge.to]) {
        weak_edges_.push_back({from, edge.to});
      }
    }
  }

  void drain() {
    for (; next_ < links_.count; ++next_) {
      prefetch();
      follow(next_, queue_.take(next_));
    }
  }

  // The edges of a later object, and the targets of one that comes sooner.
  [[gnu::always_inline]] void prefetch() {
    constexpr Rank kAhead = 12;
    if (next_ + 2 * kAhead >= links_.count) return;
    if (const Graph::Cursor later = queue_[next_ + 2 * kAhead]; later >= Graph::kListed) {
      __builtin_prefetch(&graph_.edges[later - Graph::kListed]);
    }
    Graph::Cursor at = queue_[next_ + kAhead];
    for (Graph::Cursor count = 0; at != Graph::kNoEdge && count < kFewEdges; ++count, at = graph_.edge_after(at)) {
      prefetch(graph_.edge(at).to);
    }
  }

  // A large array points all over the heap.
  [[gnu::always_inline]] void prefetch_after(Graph::Cursor at) const {
    constexpr std::size_t kAhead = 24;
    if (at - Graph::kListed + kAhead < graph_.edges.size()) prefetch(graph_.edge(at + kAhead).to);
  }

  [[gnu::always_inline]] void prefetch(Node node) const {
    is_seen_.prefetch_flag(node);
    __builtin_prefetch(&graph_.first_edge[node]);
  }

  void follow_roots(std::initializer_list<GcRoot::Kind> kinds) {
    for (const GcRoot& root : objects_.roots()) {
      if (std::find(kinds.begin(), kinds.end(), root.kind) != kinds.end()) add(node(root.object), 0);
    }
    drain();
  }

  // An outer frame's objects are the owners of an inner frame's: a service, and then its list's array.
  void follow_locals() {
    IdMap<Stack> stacks;
    for (const HeapThread& thread : objects_.heap().threads()) stacks.add(thread.object, thread.stack);
    std::map<std::size_t, std::vector<const GcRoot*>> by_height;
    for (const GcRoot& root : objects_.roots()) {
      if (node(root.thread) == ObjectNumbers::kNone || is_seen_[node(root.object)]) continue;
      const Stack stack = stacks.value_or(root.thread, {});
      const bool has_frame = root.frame != nullptr && !stack.empty();
      by_height[has_frame ? &stack.back() - root.frame : SIZE_MAX].push_back(&root);
    }
    for (const auto& [height, locals] : by_height) {
      for (const GcRoot* local : locals) {
        if (!is_seen_[node(local->thread)]) continue;
        if (add(node(local->object), graph_.first_edge[node(local->thread)]))
          links_.locals.add(links_.count - 1, local);
      }
      drain();
    }
  }

  const ObjectGraph& objects_;
  Graph graph_;
  Links links_;
  Flags is_seen_;
  LargeList<Graph::Cursor> queue_;  // By rank.
  Rank next_ = 0;
  LargeList<WeakEdge> weak_edges_;
};

KeeperTree::KeeperTree(const ObjectGraph& objects) : objects_(objects), links_(Search(objects).run()) {}

}  // namespace dumpsleuth
