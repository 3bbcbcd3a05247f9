#pragma once

#include "analyzers/model/finding.h"
#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Sets each finding's `gaps`, and so its certainty. Nothing else does. A finding is proven when
//   1. no edge that it rests on is guessed, and each derived edge is the only reading;
//   2. the evidence is whole where it relies on absence;
//   3. nothing else can end the wait.
void weigh_certainty(const Scene& scene, const WaitGraph& graph, std::span<Finding> findings);

}  // namespace dumpsleuth
