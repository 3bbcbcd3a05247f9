#pragma once

#include <span>

#include "analyzers/model/scene.h"
#include "analyzers/scene/stack_reader.h"

namespace dumpsleuth {

// Sets each thread's `history` from the other dumps of the series, which is in order of time.
void compare_with_series(std::span<const ThreadDump* const> series, StackReader& reader, Scene& scene);

}  // namespace dumpsleuth
