#include "analyzers/graph/reduction.h"

#include <limits>

#include "analyzers/graph/adjacency.h"

namespace dumpsleuth {
namespace {

// Nodes come free once enough of those that they depend on have.
class Dependencies {
 public:
  static constexpr int kNever = std::numeric_limits<int>::max();

  explicit Dependencies(std::size_t nodes) : needed_(nodes) {}

  std::size_t add_node(int needed) {
    needed_.push_back(needed);
    return needed_.size() - 1;
  }
  void set_needed(std::size_t node, int needed) { needed_[node] = needed; }
  void depend(std::uint32_t node, std::uint32_t on) { edges_.push_back({on, node}); }
  bool is_free(std::size_t node) const { return needed_[node] <= 0; }

  void propagate() {
    const Adjacency dependents(needed_.size(), edges_);
    std::vector<std::size_t> freed;
    for (std::size_t node = 0; node < needed_.size(); ++node) {
      if (needed_[node] == 0) freed.push_back(node);
    }
    while (!freed.empty()) {
      const std::size_t node = freed.back();
      freed.pop_back();
      for (const std::size_t dependent : dependents[node]) {
        if (--needed_[dependent] == 0) freed.push_back(dependent);
      }
    }
  }

 private:
  std::vector<int> needed_;
  std::vector<Adjacency::Edge> edges_;  // From each node to those that depend on it.
};

bool is_open(const Resource& resource, const Assumptions& assumptions) {
  if (resource.may_free && !(resource.is_stranded && assumptions.stranded_stay)) return true;
  if (resource.frees_in_time && assumptions.timeouts_fire) return true;
  if (assumptions.trust != Trust::Guesses && (resource.is_guessed() || resource.gaps.contains(Gap::RestsOnGuess)))
    return true;
  return !resource.gaps.empty() && assumptions.trust == Trust::Proof;
}

int holders_needed(const Resource& resource) {
  if (!resource.needs_all) return 1;
  return resource.lost > 0 ? Dependencies::kNever : static_cast<int>(resource.holds.size() + resource.behind.size());
}

}  // namespace

Stuck reduce(const WaitGraph& graph, const Assumptions& assumptions) {
  const std::size_t threads = graph.waits.size();
  Dependencies nodes(threads + graph.resources.size());
  for (std::size_t thread = 0; thread < threads; ++thread) {
    int needed = 0;
    for (const Wait& wait : graph.waits[thread]) {
      // Whether a timeout or a stall would ever let a passive waiter on says nothing about a hang.
      if (assumptions.timeouts_fire ? wait.timed : wait.is_passive) continue;
      nodes.depend(thread, threads + wait.resource);
      ++needed;
    }
    const bool is_halted = !assumptions.halted.empty() && assumptions.halted[thread];
    nodes.set_needed(thread, is_halted ? Dependencies::kNever : needed);
  }

  for (std::size_t index = 0; index < graph.resources.size(); ++index) {
    const Resource& resource = graph.resources[index];
    const std::size_t node = threads + index;
    if (is_open(resource, assumptions)) continue;
    nodes.set_needed(node, holders_needed(resource));
    for (const ResourceIndex other : resource.behind) nodes.depend(node, threads + other);
    for (const Hold& hold : resource.holds) {
      std::size_t holder = hold.thread;
      if (!hold.rivals.empty() && assumptions.trust == Trust::Proof) {
        holder = nodes.add_node(1);
        nodes.depend(holder, hold.thread);
        for (const ThreadIndex rival : hold.rivals) nodes.depend(holder, rival);
      }
      nodes.depend(node, holder);
    }
  }
  nodes.propagate();

  Stuck stuck{std::vector<bool>(threads), std::vector<bool>(graph.resources.size())};
  for (std::size_t thread = 0; thread < threads; ++thread) stuck.threads[thread] = !nodes.is_free(thread);
  for (std::size_t index = 0; index < graph.resources.size(); ++index) {
    stuck.resources[index] = !nodes.is_free(threads + index);
  }
  return stuck;
}

}  // namespace dumpsleuth
