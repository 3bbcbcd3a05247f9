#pragma once

#include <string>
#include <vector>

#include "analyzers/model/finding.h"
#include "analyzers/model/scene.h"

// Baselines store fingerprints, so any change to what goes into one needs a new version prefix.
namespace dumpsleuth {

// Names the bug, not the incident, by the application's methods at its cause. It has no kind of finding in it, since a
// heap or a further dump can change that. Where only a pool's waiters are known, it is of the places that they
// borrow from, and aliases follow it.
std::vector<std::string> fingerprints_of(const Scene& scene, const WaitGraph& graph, const Finding& finding);

// The `v1` fingerprints that release 0.1.0 may have given the same hang.
std::vector<std::string> former_fingerprints(const Scene& scene, const WaitGraph& graph, const Finding& finding);

// "v2-" and 16 hex digits.
std::string fingerprint_from(std::string_view version, std::string_view text);

// The method without what changes from run to run.
std::string stable_method_name(const Frame& frame);

}  // namespace dumpsleuth
