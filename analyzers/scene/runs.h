#pragma once

#include <span>
#include <vector>

#include "parsers/evidence.h"

namespace dumpsleuth {

// The thread dumps of one run of a JVM, in order of time.
using Series = std::vector<const ThreadDump*>;

// One log may hold dumps of several runs; with a heap, the last is the heap's own. Never empty, though a series may
// be. Throws InputError when separate files are from different JVMs.
std::vector<Series> sort_into_runs(const Evidence& evidence);

// The dumps by JVM, whatever files they are in.
std::vector<Series> split_into_runs(std::span<const ThreadDump> dumps);

}  // namespace dumpsleuth
