#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/process/process_sample.h"

namespace dumpsleuth {

// A sample for each screen of `top -H` (procps or BusyBox) in the text, whatever else is around them.
std::vector<ProcessSample> read_top(const std::string& file_name, std::string_view text);

}  // namespace dumpsleuth
