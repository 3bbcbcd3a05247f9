#pragma once

#include <memory>

#include "analyzers/judge/judgement.h"
#include "parsers/evidence.h"
#include "parsers/heap/fact_heap.h"

namespace dumpsleuth {

// The threads of one dump by disposition, as far as that one look tells.
struct Census {
  const ThreadDump* dump = nullptr;
  int idle = 0;
  int working = 0;  // Outside too.
  int waiting = 0;  // Unknown too.
};

// The judgement of the moment at which the JVM was worst off. It refers to its Evidence and must not outlive it.
struct Analysis : Judgement {
  const Heap* unused_heap = nullptr;        // It is damaged or of another moment, and does not show this.
  const ThreadDump* clear_again = nullptr;  // The first dump after the hang.
  std::shared_ptr<const MemoryDiagnosis> memory;
  std::size_t jvms = 1;
  std::vector<Census> timeline;  // In order of time.
};

// Says why the JVM hangs, or that it does not. Throws InputError when the files are from different JVMs.
Analysis analyze(const Evidence& evidence, const Catalogue& catalogue = Catalogue::full());

// The facts of `evidence.latest_heap()` that a proof needs, with no application data and no secrets.
std::unique_ptr<FactHeap> summarize_heap(const Evidence& evidence);

}  // namespace dumpsleuth
