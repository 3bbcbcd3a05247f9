#pragma once

#include <span>

#include "analyzers/model/scene.h"
#include "analyzers/scene/stack_reader.h"

namespace dumpsleuth {

// Sets each thread's `reading`, from its stack and the locks around it.
void read_threads(StackReader& reader, Scene& scene);

// Sets each thread's `disposition`, from its reading and what time and CPU show.
void settle_dispositions(std::span<const ProcessSample> samples, Scene& scene);

}  // namespace dumpsleuth
