#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analyzers/memory/object_numbers.h"
#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {

// A heap's objects as the nodes of a graph. The root points at the GC roots, a thread at its locals, and an object at
// its class. The referent of a soft, weak, phantom or final reference is a weak edge.
class ObjectGraph {
 public:
  enum class Locals : std::uint8_t { Included, LeftOut };
  struct Goal {
    ObjectId object = 0;
    bool retains_another = false;
  };

  // Numbers the objects. Throws InputError when there are too many.
  explicit ObjectGraph(const Heap& heap);
  ObjectGraph(const ObjectGraph&) = delete;
  ObjectGraph& operator=(const ObjectGraph&) = delete;
  ~ObjectGraph();

  const Heap& heap() const { return heap_; }
  const ObjectNumbers& numbers() const { return numbers_; }
  std::span<const GcRoot> roots() const { return roots_; }

  // Costs a pass over the heap. The edges are the larger part, so they are kept only while they are needed.
  Graph read_edges(Locals locals = Locals::Included) const;
  // Only the strong edges that are reached before the last goal is, without passing through a long array or a
  // goal that retains no other. That takes no pass. Nothing when they are more than a small part of the heap.
  std::optional<Graph> read_edges_up_to(std::span<const Goal> goals, Locals locals) const;

  // Calls `visit` on every part of the heap, from several threads. `worker` is as in parallel_for.
  void for_each_part(bool with_references, const std::function<void(const HeapPart&, std::size_t worker)>& visit) const;

  // The objects at some positions of a tree, given each node's position in it. Costs a pass over the nodes.
  std::vector<ObjectId> objects_at(std::span<const std::uint32_t> wanted,
                                   const LargeArray<std::uint32_t>& positions) const;

 private:
  struct ClassEdges {
    Node to_class = ObjectNumbers::kNone;  // Left out when the class is a root, where it would change nothing.
    bool has_referent = false;
    bool has_locals = false;
  };
  struct Draft;
  class EdgeReader;

  std::vector<ClassEdges> class_edges(std::span<const Node> root_nodes, Locals locals) const;
  std::span<const ObjectId> locals_of(ObjectId thread) const;
  [[noreturn]] void refuse_size() const;

  const Heap& heap_;
  ObjectNumbers numbers_;
  std::vector<GcRoot> roots_;
  std::unordered_map<ObjectId, std::vector<ObjectId>> locals_by_thread_;
  std::size_t most_edges_ = 0;
  mutable std::size_t passes_ = 0;
};

}  // namespace dumpsleuth
