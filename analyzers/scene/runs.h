#pragma once

#include <vector>

#include "parsers/evidence.h"

namespace dumpsleuth {

// The thread dumps of one run of a JVM, in order of time.
using Series = std::vector<const ThreadDump*>;

// One log may hold dumps of several runs; with a heap only the heap's own is returned. Never empty, though a series may
// be. Throws InputError when separate files are from different JVMs.
std::vector<Series> sort_into_runs(const Evidence& evidence);

}  // namespace dumpsleuth
