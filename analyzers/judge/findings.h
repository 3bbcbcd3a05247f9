#pragma once

#include <string>
#include <vector>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// One finding for each distinct bug, worst first. `resources` are indexes into the graph.
std::vector<Finding> explain(const Scene& scene, const WaitGraph& graph);

// Sentences on the servers whose every worker is caught in the findings.
std::vector<std::string> find_symptoms(const Scene& scene, const std::vector<Finding>& findings);

}  // namespace dumpsleuth
