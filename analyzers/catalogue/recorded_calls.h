#pragma once

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// The application's innermost frames of a stack that is kept as text, as StackTraceElements or in an exception.
std::vector<RecordedCall> recorded_calls(const Scene& scene, const JavaObject& trace);

}  // namespace dumpsleuth
