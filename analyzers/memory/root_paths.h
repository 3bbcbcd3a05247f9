#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzers/memory/labels.h"
#include "analyzers/memory/object_graph.h"

namespace dumpsleuth {

struct PathStep {
  std::string via;  // The field of the step before; for the first step, what kind of root it is.
  ObjectLabel object;
  std::size_t skipped_before = 0;  // The middle of a very long path is left out.
};

// From a GC root to an object.
struct RootPath {
  std::vector<PathStep> steps;
  bool is_strong = true;  // False when it passes through a soft, weak, phantom or final reference.
};

// The field, the element or the local by which one object points at another; for `from` 0, the kind of root.
std::optional<std::string> reference_name(const ObjectGraph& objects, ObjectId from, ObjectId to);

// The `most` shortest strong paths to any of the targets, each ending in a different reference. Only when there is no
// strong one, paths through weak edges.
std::vector<RootPath> shortest_paths(const ObjectGraph& objects, std::span<const ObjectId> targets, std::size_t most);

// The path that best says who keeps each goal: strong if there is one, and if possible not through a local. A thread
// that runs out of memory has the leaking collection in a local, but that is not what keeps it.
std::vector<RootPath> path_to_each(const ObjectGraph& objects, std::span<const ObjectGraph::Goal> goals);

}  // namespace dumpsleuth
