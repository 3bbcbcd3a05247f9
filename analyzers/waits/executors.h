#pragma once

#include <vector>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// A ThreadPoolExecutor, or a library's copy of it, that has live workers and queued tasks.
struct Executor {
  JavaObject object;
  JavaObject queue;
  std::vector<ThreadIndex> workers;
  bool workers_known = false;  // Each of its workers is among `workers`.
  std::int64_t core_size = 0;
  std::int64_t max_size = 0;
};

std::vector<Executor> find_executors(const Scene& scene);

}  // namespace dumpsleuth
