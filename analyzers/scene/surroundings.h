#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Whether an I/O loop takes requests, and so brings no answer to the application's own calls.
bool is_front_of_server(const Thread& loop);

// Sets the scene's `surroundings`, and with them decides whether a `main` that waits for a future is at rest.
void survey_surroundings(Scene& scene);

}  // namespace dumpsleuth
