#include "analyzers/graph/node_graph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace dumpsleuth {
namespace {

// Repeatedly drops the nodes that have no edge to another that is left.
void drop_dead_ends(const Adjacency& edges, const Adjacency& reversed, std::vector<bool>& left) {
  std::vector<std::uint32_t> degrees(edges.size());
  std::vector<Node> dropped;
  for (Node node = 0; node < edges.size(); ++node) {
    if (!left[node]) continue;
    degrees[node] = std::count_if(edges[node].begin(), edges[node].end(), [&](Node next) { return bool{left[next]}; });
    if (degrees[node] == 0) dropped.push_back(node);
  }
  while (!dropped.empty()) {
    const Node node = dropped.back();
    dropped.pop_back();
    left[node] = false;
    for (const Node previous : reversed[node]) {
      if (left[previous] && --degrees[previous] == 0) dropped.push_back(previous);
    }
  }
}

}  // namespace

NodeGraph::NodeGraph(const WaitGraph& graph) : threads_(graph.waits.size()) {
  std::vector<Adjacency::Edge> edges;
  const auto link = [&](Node from, Node to) { edges.push_back({from, to}); };
  for (Node thread = 0; thread < threads_; ++thread) {
    for (const Wait& wait : graph.waits[thread]) link(thread, node_of_resource(wait.resource));
  }
  for (ResourceIndex index = 0; index < graph.resources.size(); ++index) {
    for (const Hold& hold : graph.resources[index].holds) link(node_of_resource(index), hold.thread);
    for (const ResourceIndex other : graph.resources[index].behind)
      link(node_of_resource(index), node_of_resource(other));
  }
  successors_ = {threads_ + graph.resources.size(), edges};
  for (Adjacency::Edge& edge : edges) std::swap(edge.from, edge.to);
  predecessors_ = {size(), edges};
}

std::vector<std::vector<Node>> NodeGraph::components(const std::vector<bool>& chosen) const {
  std::vector<std::vector<Node>> found;
  std::vector<bool> left = chosen;
  for (Node start = 0; start < size(); ++start) {
    if (!left[start]) continue;
    left[start] = false;
    std::vector<Node>& members = found.emplace_back(1, start);
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (const Adjacency* edges : {&successors_, &predecessors_}) {
        for (const Node neighbour : (*edges)[members[next]]) {
          if (left[neighbour]) members.push_back(neighbour);
          left[neighbour] = false;
        }
      }
    }
    std::sort(members.begin(), members.end());
  }
  return found;
}

std::vector<bool> NodeGraph::on_cycles(const std::vector<bool>& chosen) const {
  std::vector<bool> left = chosen;
  drop_dead_ends(successors_, predecessors_, left);
  drop_dead_ends(predecessors_, successors_, left);
  return left;
}

std::vector<Node> NodeGraph::short_cycle(Node start, const std::vector<bool>& cyclic) const {
  // `start` may lie between cycles, but walking on must come to one.
  for (std::unordered_set<Node> walked; walked.insert(start).second;) {
    start = *std::find_if(successors_[start].begin(), successors_[start].end(), [&](Node n) { return cyclic[n]; });
  }
  std::unordered_map<Node, Node> previous;
  std::vector<Node> queue{start};
  for (std::size_t next = 0; !previous.contains(start); ++next) {
    for (const Node successor : successors_[queue[next]]) {
      if (cyclic[successor] && previous.emplace(successor, queue[next]).second) queue.push_back(successor);
    }
  }
  std::vector<Node> cycle{previous.at(start)};
  while (cycle.back() != start) cycle.push_back(previous.at(cycle.back()));
  std::reverse(cycle.begin(), cycle.end());
  std::rotate(cycle.begin(), std::min_element(cycle.begin(), cycle.end()), cycle.end());
  return cycle;
}

}  // namespace dumpsleuth
