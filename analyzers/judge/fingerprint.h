#pragma once

#include <string>

#include "analyzers/judge/case.h"

namespace dumpsleuth {

// Names the bug, not the incident: made of the kind, the types of the resources and the application's methods at the
// cause. Baselines store these, so any change to what goes in needs a new version prefix.
std::string fingerprint_of(const Scene& scene, const WaitGraph& graph, const Case& found);

}  // namespace dumpsleuth
