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

// Each instance has an edge to its class unless that is a root. A class that is never unloaded is as good as one, which
// saves a third of the edges when it has very many instances.
std::vector<GcRoot> roots_of(const Heap& heap) {
  constexpr std::uint64_t kManyInstances = 100'000;
  std::vector<GcRoot> roots = heap.contents()->roots();
  const std::vector<ClassTotal> totals = heap.contents()->class_totals();
  for (const HeapClass* type : heap.classes()) {
    if (totals[type->index].instances < kManyInstances) continue;
    const JavaObject loader(heap, heap.contents()->origin_of(*type).loader);
    if (!loader || loader.class_name().ends_with("$AppClassLoader") ||
        loader.class_name().find(".boot.loader.") != std::string_view::npos) {
      roots.push_back({type->id, GcRoot::Kind::SystemClass});
    }
  }
  return roots;
}

}  // namespace

// A graph that is being filled. At first only the root has edges.
struct ObjectGraph::Draft {
  Draft(const ObjectGraph& objects, Locals locals)
      : graph{LargeArray<Graph::Cursor>(objects.numbers_.count() + 1), LargeArray<Graph::Edge>(objects.most_edges_)} {
    std::vector<Node> root_nodes;
    for (const GcRoot& root : objects.roots_) {
      const bool is_threads_own = root.thread != 0 && objects.numbers_.node(root.thread) != ObjectNumbers::kNone;
      const Node node = objects.numbers_.node(root.object);
      if (!is_threads_own && node != ObjectNumbers::kNone) root_nodes.push_back(node);
    }
    for (const Node node : root_nodes) graph.edges[edge_count++] = {node, 0, 0};
    if (!root_nodes.empty()) {
      graph.edges[edge_count - 1].is_last = 1;
      graph.first_edge[Graph::kRoot] = Graph::kListed;
    }
    by_class = objects.class_edges(root_nodes, locals);
  }

  Graph graph;
  std::atomic<std::size_t> edge_count = 0;
  std::vector<ClassEdges> by_class;
};

// Turns the parts that one thread reads into edges.
class alignas(64) ObjectGraph::EdgeReader {
 public:
  EdgeReader(const ObjectGraph& objects, Draft& draft) : objects_(objects), draft_(draft), numbers_(objects.numbers_) {}

  void read(const HeapPart& part) {
    look_up(part.references);
    edges_.resize(std::max(edges_.size(), targets_.size() + part.objects.size()));
    edge_count_ = 0;
    starts_.clear();
    std::span<const Node> targets = targets_;
    for (const HeapPart::Object& object : part.objects) {
      add(object, targets.first(object.reference_count));
      targets = targets.subspan(object.reference_count);
    }
    const std::size_t base = claim(edge_count_);
    std::copy_n(edges_.begin(), edge_count_, draft_.graph.edges.begin() + base);
    for (const auto& [node, start] : starts_) set_first_edge(node, Graph::kListed + base + start);
  }

  // After `read`, which gave it only the edge to its class.
  void read_long_array(const HeapPart::Object& array) {
    const std::size_t base = claim(std::size_t{array.reference_count} + 1);
    std::size_t end = base;
    std::vector<ObjectId> elements;
    for (std::size_t first = 0; first < array.reference_count; first += HeapPart::kLongArray) {
      objects_.heap_.contents()->read_elements(array.id, first, elements);
      look_up(elements);
      for (const Node to : targets_) {
        if (to != ObjectNumbers::kNone && end < base + array.reference_count) draft_.graph.edges[end++] = {to, 0, 0};
      }
    }
    if (const Node type = draft_.by_class[array.class_index].to_class) draft_.graph.edges[end++] = {type, 0, 0};
    if (end == base) return;
    draft_.graph.edges[end - 1].is_last = 1;
    set_first_edge(numbers_.node(array.id), Graph::kListed + base);
  }

 private:
  // In a loop of their own, many look-ups wait for memory at once.
  void look_up(std::span<const ObjectId> ids) {
    targets_.resize(ids.size());
    for (std::size_t at = 0; at < ids.size(); ++at) targets_[at] = numbers_.node(ids[at]);
  }

  std::size_t claim(std::size_t count) {
    const std::size_t base = draft_.edge_count.fetch_add(count);
    if (base + count > draft_.graph.edges.size()) objects_.refuse_size();
    return base;
  }

  [[gnu::always_inline]] void add(const HeapPart::Object& object, std::span<const Node> targets) {
    const ClassEdges of_class = draft_.by_class[std::min<std::size_t>(object.class_index, draft_.by_class.size() - 1)];
    const std::size_t start = edge_count_;
    Node referent = of_class.has_referent ? referent_of(object.id) : ObjectNumbers::kNone;
    for (const Node target : targets) {
      append(target, target == referent);
      if (target == referent) referent = ObjectNumbers::kNone;  // Another field may hold it strongly.
    }
    if (of_class.has_locals) append_locals(object.id);
    append(of_class.to_class, false);
    if (edge_count_ == start) return;
    if (edge_count_ == start + 1 && edges_[start].is_weak == 0) {
      set_first_edge(numbers_.node(object.id), edges_[--edge_count_].to);
    } else {
      edges_[edge_count_ - 1].is_last = 1;
      starts_.emplace_back(numbers_.node(object.id), start);
    }
  }

  [[gnu::noinline]] Node referent_of(ObjectId reference) const {
    return numbers_.node(JavaObject(objects_.heap_, reference)["referent"].id());
  }

  [[gnu::noinline]] void append_locals(ObjectId thread) {
    const std::span<const ObjectId> locals = objects_.locals_of(thread);
    edges_.resize(edges_.size() + locals.size());
    for (const ObjectId local : locals) append(numbers_.node(local), false);
  }

  void append(Node to, bool is_weak) {
    edges_[edge_count_] = {to, is_weak, 0};
    edge_count_ += to != ObjectNumbers::kNone ? 1 : 0;
  }

  // Atomic, for objects that a damaged dump has twice.
  void set_first_edge(Node node, Graph::Cursor edge) {
    std::atomic_ref(draft_.graph.first_edge[node]).store(edge, std::memory_order_relaxed);
  }

  const ObjectGraph& objects_;
  Draft& draft_;
  const ObjectNumbers& numbers_;
  std::vector<Node> targets_;
  std::vector<Graph::Edge> edges_;  // With room for all of a part's.
  std::size_t edge_count_ = 0;
  std::vector<std::pair<Node, std::uint32_t>> starts_;
};

ObjectGraph::ObjectGraph(const Heap& heap) : heap_(heap), roots_(roots_of(heap)) {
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
  Draft draft(*this, locals);
  std::vector<EdgeReader> readers(worker_count(), EdgeReader(*this, draft));
  for_each_part(true, [&](const HeapPart& part, std::size_t worker) {
    readers[worker].read(part);
    for (const HeapPart::Object& array : part.long_arrays) readers[worker].read_long_array(array);
  });
  return std::move(draft.graph);
}

std::optional<Graph> ObjectGraph::read_edges_up_to(std::span<const Goal> goals, Locals locals) const {
  const std::size_t most = std::max<std::size_t>(numbers_.count() / 128, 10'000);
  if (!heap_.contents()->is_whole_heap()) return std::nullopt;
  Draft draft(*this, locals);
  EdgeReader reader(*this, draft);
  Flags is_seen(draft.graph.node_count());
  std::unordered_map<Node, Goal> missing;
  for (const Goal& goal : goals) missing.emplace(numbers_.node(goal.object), goal);
  HeapPart part;
  std::size_t count = 0;
  for (std::vector<Node> level{Graph::kRoot}; !level.empty() && !missing.empty();) {
    std::vector<ObjectId> ids;
    for (const Node from : std::exchange(level, {})) {
      for (auto at = draft.graph.first_edge[from]; at != Graph::kNoEdge; at = draft.graph.edge_after(at)) {
        const Node to = draft.graph.edge(at).to;
        if (is_seen[to] || draft.graph.edge(at).is_weak != 0) continue;
        is_seen.set(to);
        if (const auto goal = missing.extract(to); goal && !goal.mapped().retains_another) continue;
        if (++count > most) return std::nullopt;
        level.push_back(to);
        ids.push_back(numbers_.object(to));
      }
    }
    heap_.contents()->read_objects(ids, part);
    reader.read(part);
  }
  return std::move(draft.graph);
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
