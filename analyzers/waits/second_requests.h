#pragma once

#include <span>
#include <vector>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// Of threads that have long been asking for a lock that records no holder, those that are past a line where it is
// asked for. They got it there, and now ask a second time.
std::vector<ThreadIndex> asking_again(const Scene& scene, std::span<const ThreadIndex> asking);

}  // namespace dumpsleuth
