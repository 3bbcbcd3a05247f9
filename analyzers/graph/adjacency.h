#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace dumpsleuth {

// The edges of a graph by the node that they leave. Two arrays, since a list for each of 100,000 threads is slow.
class Adjacency {
 public:
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
  };

  Adjacency() = default;
  // Each node's edges keep their order.
  Adjacency(std::size_t nodes, std::span<const Edge> edges) : starts_(nodes + 1), targets_(edges.size()) {
    for (const Edge& edge : edges) ++starts_[edge.from];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t at = edges.size(); at-- > 0;) targets_[--starts_[edges[at].from]] = edges[at].to;
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t node) const {
    return std::span(targets_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> targets_;
};

}  // namespace dumpsleuth
