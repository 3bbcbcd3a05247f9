#pragma once

#include <string_view>

#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {

// Reads a line of the "Heap" section that HotSpot prints below a dump after kill -3. False for any other line.
bool read_heap_section_line(std::string_view line, OpenDump& dump);

}  // namespace dumpsleuth::threads
