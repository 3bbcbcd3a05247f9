#pragma once

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// A thread that is at one timed wait in every dump, and has run in between, either polls in one call or makes one call
// after another. Its calls can have been answered only if a thread that could answer has run too.
void tell_polling_from_calls(Scene& scene);

}  // namespace dumpsleuth
