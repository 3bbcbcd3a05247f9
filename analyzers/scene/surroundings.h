#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Sets the scene's `surroundings`, and with them decides whether a `main` that waits for a future is at rest.
void survey_surroundings(Scene& scene);

}  // namespace dumpsleuth
