#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Once `main` has ended and nothing listens, the idle or sleeping threads that alone keep the JVM alive. Otherwise
// empty.
std::vector<ThreadIndex> lingering_threads(const Scene& scene);

}  // namespace dumpsleuth
