#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/process/process_sample.h"

namespace dumpsleuth {

// The sample that `capture` wrote, or every screen of `top` in the text. None in any other text. Throws InputError.
std::vector<ProcessSample> read_process_samples(const std::string& file_name, std::string_view text);

}  // namespace dumpsleuth
