#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Sets the scene's `families`, and each platform thread's `family`.
void find_families(Scene& scene);

}  // namespace dumpsleuth
