#pragma once

#include <vector>

#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// How much of the graph to believe. What is not believed is taken to come free.
enum class Trust : std::uint8_t { Proof, Evidence, Guesses };

struct Assumptions {
  Trust trust = Trust::Proof;
  bool timeouts_fire = true;
  bool stranded_stay = false;
  std::vector<bool> halted;  // By thread, or empty: those that are taken never to proceed.
};

struct Stuck {
  std::vector<bool> threads;
  std::vector<bool> resources;
};

// A pool has many units, so a cycle is not yet a deadlock. Strikes out each thread that can proceed, frees what it
// holds, and repeats; what remains can never proceed. Linear in the size of the graph.
Stuck reduce(const WaitGraph& graph, const Assumptions& assumptions);

}  // namespace dumpsleuth
