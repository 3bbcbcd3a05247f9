#pragma once

#include <string>

#include "analyzers/model/memory.h"

namespace dumpsleuth {

// HTML that shows what fills the heap: one bar as wide as its limit, and a row for each part.
std::string memory_picture(const MemoryDiagnosis& memory);

}  // namespace dumpsleuth
