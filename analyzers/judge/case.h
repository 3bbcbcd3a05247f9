#pragma once

#include <vector>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// One step of a cycle: the thread waits for the resource, which the next step's thread holds.
struct Hop {
  ThreadIndex thread = 0;
  ResourceIndex resource = 0;
  ResourceIndex held_as = 0;  // What the next thread holds: `resource`, or an executor that it is behind.
};

// A part of the wait graph with one cause. It becomes a finding.
struct Case {
  FindingKind kind = FindingKind::UnexplainedWait;
  bool is_proven = false;
  std::vector<ThreadIndex> culprits;
  std::vector<ThreadIndex> waiters;      // All that wait because of it, culprits too.
  std::vector<ResourceIndex> resources;  // All that they wait for.
  std::vector<ResourceIndex> roots;      // Those at the cause: on the cycle, leaked, held by the stalled.
  std::vector<Hop> cycle;
};

// Every case in the graph, in no particular order.
std::vector<Case> find_cases(const Scene& scene, const WaitGraph& graph);

}  // namespace dumpsleuth
