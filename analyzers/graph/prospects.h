#pragma once

#include <cstdint>
#include <vector>

#include "analyzers/graph/node_graph.h"
#include "analyzers/graph/reduction.h"
#include "analyzers/model/finding.h"
#include "analyzers/model/scene.h"

namespace dumpsleuth {

// What it would take for a thread to go on or a resource to come free. Worst first.
enum class Prospect : std::uint8_t {
  Never,
  Timeout,     // Only a timeout would do it.
  Stalled,     // It depends on a thread that shows no sign of finishing, or on a stranded resource.
  Queued,      // It is only a matter of waiting.
  Uninvolved,  // It neither waits nor is waited for.
};

struct Prospects {
  std::vector<Prospect> of_node;  // By NodeGraph's nodes; guesses are believed.
  std::vector<bool> stalled;      // By thread: waits for nothing in the graph, but shows no sign of finishing.
};

Prospects assess_prospects(const Scene& scene, const WaitGraph& graph, const NodeGraph& nodes);

// By thread, from the evidence without guesses.
std::vector<Fate> find_fates(const WaitGraph& graph);

}  // namespace dumpsleuth
