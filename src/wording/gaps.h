#pragma once

#include "src/wording/report.h"

namespace dumpsleuth {

// What would close a gap.
enum class Capture : std::uint8_t {
  Nothing,
  ThreadDump,
  Series,
  VirtualThreads,
  Heap,
  LaterHeap,
  LiveHeap,
  MemoryHeap,
  Pools,
  Holders,
  Waits,
  Cpu
};

// The commands or queries. Empty when the evidence has that already.
std::string how_to_get(const Scene& scene, Capture capture);

// The first few gaps in words.
std::vector<MissingEvidence> word_gaps(const Scene& scene, const Gaps& gaps);

}  // namespace dumpsleuth
