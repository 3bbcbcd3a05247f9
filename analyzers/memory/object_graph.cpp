#include "analyzers/memory/object_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "analyzers/java/object.h"
#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kGraphJob = "Finding what keeps memory";

}  // namespace

// Turns the parts that one thread reads into edges.
class alignas(64) ObjectGraph::EdgeReader {
 public:
  EdgeReader(const ObjectGraph& objects, std::span<const ClassEdges> by_class, Graph& graph,
             std::atomic<std::size_t>& edge_count)
      : objects_(objects), by_class_(by_class), graph_(graph), edge_count_(edge_count) {}

  void read(const HeapPart& part) {
    // In a loop of their own, many look-ups wait for memory at once.
    targets_.resize(part.references.size());
    std::transform(part.references.begin(), part.references.end(), targets_.begin(),
                   [&numbers = objects_.numbers_](ObjectId id) { return numbers.node(id); });
    edges_.clear();
    starts_.clear();
    std::span<const Node> targets = targets_;
    for (const HeapPart::Object& object : part.objects) {
      add(object, targets.first(object.reference_count));
      targets = targets.subspan(object.reference_count);
    }
    const std::size_t base = edge_count_.fetch_add(edges_.size());
    if (base + edges_.size() > graph_.edges.size()) objects_.refuse_size();
    std::copy(edges_.begin(), edges_.end(), graph_.edges.begin() + base);
    for (const auto& [node, start] : starts_) set_first_edge(node, Graph::kListed + base + start);
  }

 private:
  void add(const HeapPart::Object& object, std::span<const Node> targets) {
    const ObjectNumbers& numbers = objects_.numbers_;
    const ClassEdges of_class = by_class_[std::min<std::size_t>(object.class_index, by_class_.size() - 1)];
    const std::size_t start = edges_.size();
    Node referent = of_class.has_referent ? numbers.node(JavaObject(objects_.heap_, object.id)["referent"].id()) : 0;
    for (const Node target : targets) {
      append(target, target == referent);
      if (target == referent) referent = 0;  // Another field may hold it strongly.
    }
    if (of_class.has_locals) {
      for (const ObjectId local : objects_.locals_of(object.id)) append(numbers.node(local), false);
    }
    append(of_class.to_class, false);
    if (edges_.size() == start) return;
    if (edges_.size() == start + 1 && edges_.back().is_weak == 0) {
      set_first_edge(numbers.node(object.id), edges_.back().to);
      edges_.pop_back();
    } else {
      edges_.back().is_last = 1;
      starts_.emplace_back(numbers.node(object.id), start);
    }
  }

  void append(Node to, bool is_weak) {
    if (to != ObjectNumbers::kNone) edges_.push_back({to, is_weak, 0});
  }

  // Atomic, for objects that a damaged dump has twice.
  void set_first_edge(Node node, Graph::Cursor edge) {
    std::atomic_ref(graph_.first_edge[node]).store(edge, std::memory_order_relaxed);
  }

  const ObjectGraph& objects_;
  std::span<const ClassEdges> by_class_;
  Graph& graph_;
  std::atomic<std::size_t>& edge_count_;
  std::vector<Node> targets_;
  std::vector<Graph::Edge> edges_;
  std::vector<std::pair<Node, std::uint32_t>> starts_;
};

ObjectGraph::ObjectGraph(const Heap& heap) : heap_(heap), roots_(heap.contents()->roots()) {
  for (const GcRoot& root : roots_) {
    if (root.thread != 0) locals_by_thread_[root.thread].push_back(root.object);
  }
  std::atomic<std::size_t> records = 0;
  std::atomic<std::size_t> slots = 0;
  for_each_part(false, [&](const HeapPart& part, std::size_t) {
    numbers_.add(part.objects);
    std::size_t in_part = 0;
    for (const HeapPart::Object& object : part.objects)
      in_part += object.reference_count + (object.reference_count > 0);
    slots += in_part;
    records += part.objects.size();
  });
  numbers_.assign();
  if (numbers_.count() > limits::kGraphObjects) refuse_size();
  // Each copy of a thread that a damaged dump has twice gets its locals.
  const std::size_t copies = std::min(records - numbers_.count(), std::size_t{16});
  most_edges_ = std::min(slots + roots_.size() * (2 + copies), limits::kGraphReferences);
}

ObjectGraph::~ObjectGraph() { heap_.contents()->show_progress(kGraphJob, 1, 1); }

void ObjectGraph::refuse_size() const {
  throw InputError(heap_.source().file, fmt::format("has more than {} objects or {} references", limits::kGraphObjects,
                                                    limits::kGraphReferences));
}

std::span<const ObjectId> ObjectGraph::locals_of(ObjectId thread) const {
  const auto found = locals_by_thread_.find(thread);
  return found != locals_by_thread_.end() ? found->second : std::span<const ObjectId>();
}

void ObjectGraph::for_each_part(bool with_references,
                                const std::function<void(const HeapPart&, std::size_t)>& visit) const {
  constexpr std::size_t kUsualPasses = 4;
  struct alignas(64) Buffer : HeapPart {};  // No two threads share a cache line.
  std::vector<Buffer> buffers(worker_count());
  const HeapContents& contents = *heap_.contents();
  const std::size_t parts = contents.part_count();
  const std::size_t done = parts * passes_++;
  parallel_for(parts, [&](std::size_t part, std::size_t worker) {
    contents.read_part(part, with_references, buffers[worker]);
    visit(buffers[worker], worker);
    contents.show_progress(kGraphJob, done + part, parts * std::max(passes_, kUsualPasses));
  });
}

// A last entry is for objects of no known class.
std::vector<ObjectGraph::ClassEdges> ObjectGraph::class_edges(std::span<const Node> root_nodes, Locals locals) const {
  IdMap<bool> is_root(root_nodes.size());
  for (const Node node : root_nodes) is_root.add(node, true);
  std::vector<ClassEdges> edges;
  for (const HeapClass* type : heap_.classes()) {
    const Node node = numbers_.node(type->id);
    edges.push_back({is_root.find(node) != nullptr ? ObjectNumbers::kNone : node,
                     ancestor_named(type, "java.lang.ref.Reference") != nullptr});
  }
  edges.emplace_back();
  if (locals == Locals::LeftOut) return edges;
  for (const auto& entry : locals_by_thread_) {
    const HeapClass* type = heap_.class_of(entry.first);
    (type != nullptr ? edges[type->index] : edges.back()).has_locals = true;
  }
  return edges;
}

Graph ObjectGraph::read_edges(Locals locals) const {
  Graph graph{LargeArray<Graph::Cursor>(numbers_.count() + 1), LargeArray<Graph::Edge>(most_edges_)};
  std::vector<Node> root_nodes;
  for (const GcRoot& root : roots_) {
    const bool is_threads_own = root.thread != 0 && numbers_.node(root.thread) != ObjectNumbers::kNone;
    const Node node = numbers_.node(root.object);
    if (!is_threads_own && node != ObjectNumbers::kNone) root_nodes.push_back(node);
  }
  for (std::size_t at = 0; at < root_nodes.size(); ++at)
    graph.edges[at] = {root_nodes[at], 0, at + 1 == root_nodes.size()};
  graph.first_edge[Graph::kRoot] = root_nodes.empty() ? Graph::kNoEdge : Graph::kListed;

  const std::vector<ClassEdges> by_class = class_edges(root_nodes, locals);
  std::atomic<std::size_t> edge_count = root_nodes.size();
  std::vector<EdgeReader> readers(worker_count(), EdgeReader(*this, by_class, graph, edge_count));
  for_each_part(true, [&](const HeapPart& part, std::size_t worker) { readers[worker].read(part); });
  return graph;
}

std::vector<ObjectId> ObjectGraph::objects_at(std::span<const std::uint32_t> wanted,
                                              const LargeArray<std::uint32_t>& positions) const {
  if (wanted.empty()) return {};
  Flags is_wanted(positions.size());
  for (const std::uint32_t position : wanted) {
    if (position != 0) is_wanted.set(position);
  }
  IdMap<ObjectId> by_position(wanted.size());
  std::mutex adding;
  parallel_ranges(positions.size(), [&](std::size_t begin, std::size_t end) {
    for (Node node = begin; node < end; ++node) {
      if (!is_wanted[positions[node]]) continue;
      const std::lock_guard lock(adding);
      by_position.add(positions[node], numbers_.object(node));
    }
  });
  std::vector<ObjectId> found;
  found.reserve(wanted.size());
  for (const std::uint32_t position : wanted) found.push_back(by_position.value_or(position, 0));
  return found;
}

}  // namespace dumpsleuth
