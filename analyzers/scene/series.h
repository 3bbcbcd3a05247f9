#pragma once

#include <span>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Tells stuck from busy: compares each thread with the other dumps of its JVM, which are in order of time.
void compare_with_series(std::span<const ThreadDump* const> series, Scene& scene);

}  // namespace dumpsleuth
