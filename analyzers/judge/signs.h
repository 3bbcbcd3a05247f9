#pragma once

#include "analyzers/judge/docket.h"

namespace dumpsleuth {

// A few threads at a lock are how locks work.
inline constexpr std::size_t kTellingWaiters = 3;

// The threads of a part that wait for its stuck ones, but for a `main`, which waits for everything.
std::vector<ThreadIndex> threads_behind(const Scene& scene, const Part& part);

// What shows that a stalled part is a hang, and not a call that happened to be in progress.
Sign sign_of_hang(const Docket& docket, const Part& part);

}  // namespace dumpsleuth
