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
  // Numbers the objects. Throws InputError when there are too many.
  explicit ObjectGraph(const Heap& heap);

  const Heap& heap() const { return heap_; }
  const ObjectNumbers& numbers() const { return numbers_; }
  std::span<const GcRoot> roots() const { return roots_; }

  // Costs a pass over the heap. The edges are the larger part, so they are kept only while they are needed.
  Graph read_edges() const;

  // Calls `visit` on every part of the heap, from several threads.
  void for_each_part(bool with_references, const std::function<void(const HeapPart&)>& visit) const;

 private:
  struct ClassEdges {
    Node to_class = ObjectNumbers::kNone;  // Left out when the class is a root, where it would change nothing.
    bool has_referent = false;
    bool has_threads = false;
  };

  std::vector<ClassEdges> class_edges(std::span<const Node> root_nodes) const;
  void append_edges(const HeapPart::Object& object, std::span<const ObjectId> references, ClassEdges of_class,
                    std::vector<Graph::Edge>& edges) const;
  std::span<const ObjectId> locals_of(ObjectId thread) const;

  const Heap& heap_;
  ObjectNumbers numbers_;
  std::vector<GcRoot> roots_;
  std::unordered_map<ObjectId, std::vector<ObjectId>> locals_by_thread_;
  std::size_t most_edges_ = 0;
};

}  // namespace dumpsleuth
