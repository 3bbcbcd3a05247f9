#pragma once

#include <vector>

#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// Orders the dumps of one JVM by what their threads show, then by their clocks, and otherwise leaves them as given.
void put_in_order(std::vector<const ThreadDump*>& series);

}  // namespace dumpsleuth
