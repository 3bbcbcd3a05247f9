#pragma once

#include <span>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Gives threads what the operating system showed of them: their share of a core, and the socket or pipe they sleep on.
void join_samples(std::span<const ProcessSample> samples, Scene& scene);

}  // namespace dumpsleuth
