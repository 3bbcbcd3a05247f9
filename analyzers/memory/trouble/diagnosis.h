#pragma once

#include <span>

#include "analyzers/model/memory.h"
#include "parsers/process/process_sample.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// The captures of one JVM, each kind oldest first.
struct MemoryEvidence {
  std::span<const ThreadDump* const> dumps;
  std::span<const Heap* const> heaps;
  std::span<const ProcessSample> samples;
};

// Says whether memory has run out or is about to, and who keeps it. Finding the owners takes several passes over a
// heap, so that is done only on a sign of trouble, or with `always_look`. Throws InputError.
MemoryDiagnosis diagnose_memory(const MemoryEvidence& evidence, bool always_look);

}  // namespace dumpsleuth
