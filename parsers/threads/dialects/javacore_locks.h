#pragma once

#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {

// Reads a javacore's LOCKS section into its threads: the deadlock report and, since old releases say it nowhere else,
// who owns and awaits each monitor.
void apply_javacore_locks(OpenDump& dump);

}  // namespace dumpsleuth::threads
