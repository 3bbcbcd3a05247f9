#pragma once

#include <vector>

#include "analyzers/model/wait_graph.h"
#include "analyzers/scene/join.h"
#include "analyzers/waits/holders/ownership.h"

namespace dumpsleuth {

// Who waits for what, and who holds it, in one JVM. Each part refers to those before it.
struct Investigation {
  explicit Investigation(const Captures& captures);
  Investigation(const Investigation&) = delete;
  Investigation& operator=(const Investigation&) = delete;

  Scene scene;
  std::vector<Pool> pools;
  std::vector<Executor> executors;
  Ownership ownership;
  WaitGraph graph;
};

}  // namespace dumpsleuth
