#pragma once

#include <memory>

#include "analyzers/model/report.h"
#include "parsers/evidence.h"
#include "parsers/heap/fact_heap.h"

namespace dumpsleuth {

// Says why the JVM hangs, or that it does not. Throws InputError when the files are from different JVMs.
Report analyze(const Evidence& evidence);

// The facts of `evidence.latest_heap()` that a proof needs, with no application data and no secrets.
std::unique_ptr<FactHeap> summarize_heap(const Evidence& evidence);

}  // namespace dumpsleuth
