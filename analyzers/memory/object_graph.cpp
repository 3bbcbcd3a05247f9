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

ObjectGraph::ObjectGraph(const Heap& heap) : heap_(heap), roots_(heap.contents()->roots()) {
  for (const GcRoot& root : roots_) {
    if (root.thread != 0) locals_by_thread_[root.thread].push_back(root.object);
  }
  most_edges_ = 1 + roots_.size();
  std::mutex numbering;
  for_each_part(true, [&](const HeapPart& part) {
    const std::lock_guard lock(numbering);
    for (const HeapPart::Object& object : part.objects) {
      // A damaged dump can have an object twice, and each copy of a thread gets its locals.
      if (!numbers_.add(object.id)) most_edges_ += locals_of(object.id).size();
    }
    most_edges_ += part.objects.size() + part.references.size();
  });
  numbers_.assign();
  if (numbers_.count() > limits::kGraphObjects || most_edges_ > limits::kGraphReferences) {
    throw InputError(heap.source().file, fmt::format("has more than {} objects or {} references", limits::kGraphObjects,
                                                     limits::kGraphReferences));
  }
}

std::span<const ObjectId> ObjectGraph::locals_of(ObjectId thread) const {
  const auto found = locals_by_thread_.find(thread);
  return found != locals_by_thread_.end() ? found->second : std::span<const ObjectId>();
}

void ObjectGraph::for_each_part(bool with_references, const std::function<void(const HeapPart&)>& visit) const {
  struct alignas(64) Buffer : HeapPart {};  // No two threads share a cache line.
  std::vector<Buffer> buffers(worker_count());
  const HeapContents& contents = *heap_.contents();
  parallel_for(contents.part_count(), [&](std::size_t part, std::size_t worker) {
    contents.read_part(part, with_references, buffers[worker]);
    visit(buffers[worker]);
  });
}

std::vector<ObjectGraph::ClassEdges> ObjectGraph::class_edges(std::span<const Node> root_nodes) const {
  IdMap<bool> is_root(root_nodes.size());
  for (const Node node : root_nodes) is_root.add(node, true);
  std::vector<ClassEdges> edges;
  for (const HeapClass* type : heap_.classes()) {
    const Node node = numbers_.node(type->id);
    edges.push_back({is_root.find(node) != nullptr ? ObjectNumbers::kNone : node,
                     ancestor_named(type, "java.lang.ref.Reference") != nullptr});
  }
  for (const auto& [thread, locals] : locals_by_thread_) {
    if (const HeapClass* type = heap_.class_of(thread)) edges[type->index].has_threads = true;
  }
  return edges;
}

void ObjectGraph::append_edges(const HeapPart::Object& object, std::span<const ObjectId> references,
                               ClassEdges of_class, std::vector<Graph::Edge>& edges) const {
  const auto append = [&](Node to, bool is_weak) {
    if (to != ObjectNumbers::kNone) edges.push_back({to, is_weak, 0});
  };
  ObjectId referent = of_class.has_referent ? JavaObject(heap_, object.id)["referent"].id() : 0;
  for (const ObjectId target : references) {
    append(numbers_.node(target), target == referent);
    if (target == referent) referent = 0;  // Another field may hold it strongly.
  }
  if (of_class.has_threads) {
    for (const ObjectId local : locals_of(object.id)) append(numbers_.node(local), false);
  }
  append(of_class.to_class, false);
}

Graph ObjectGraph::read_edges() const {
  Graph graph{LargeArray<std::uint32_t>(numbers_.count() + 1), LargeArray<Graph::Edge>(most_edges_)};
  std::vector<Node> root_nodes;
  for (const GcRoot& root : roots_) {
    const bool is_threads_own = root.thread != 0 && numbers_.node(root.thread) != ObjectNumbers::kNone;
    const Node node = numbers_.node(root.object);
    if (!is_threads_own && node != ObjectNumbers::kNone) root_nodes.push_back(node);
  }
  for (std::size_t at = 0; at < root_nodes.size(); ++at) {
    graph.edges[at + 1] = {root_nodes[at], 0, at + 1 == root_nodes.size()};
  }
  graph.first_edge[Graph::kRoot] = root_nodes.empty() ? Graph::kNoEdge : 1;

  const std::vector<ClassEdges> by_class = class_edges(root_nodes);
  std::atomic<std::size_t> edge_count = 1 + root_nodes.size();
  for_each_part(true, [&](const HeapPart& part) {
    std::vector<Graph::Edge> edges;
    std::vector<std::pair<Node, std::uint32_t>> starts;
    std::span<const ObjectId> references = part.references;
    for (const HeapPart::Object& object : part.objects) {
      const std::size_t start = edges.size();
      const ClassEdges of_class =
          object.class_index != HeapPart::kNoClass ? by_class[object.class_index] : ClassEdges{.has_threads = true};
      append_edges(object, references.first(object.reference_count), of_class, edges);
      references = references.subspan(object.reference_count);
      if (edges.size() == start) continue;
      edges.back().is_last = 1;
      starts.emplace_back(numbers_.node(object.id), start);
    }
    const std::size_t base = edge_count.fetch_add(edges.size());
    std::copy(edges.begin(), edges.end(), graph.edges.begin() + base);
    // Atomic, for objects that occur twice.
    for (const auto& [node, start] : starts) {
      std::atomic_ref(graph.first_edge[node]).store(base + start, std::memory_order_relaxed);
    }
  });
  return graph;
}

}  // namespace dumpsleuth
