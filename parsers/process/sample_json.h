#pragma once

#include <string>
#include <string_view>

#include "parsers/process/process_sample.h"

// The file that `capture` writes beside each thread dump. schemas/process.schema.json describes it.
namespace dumpsleuth {

bool is_sample_json(std::string_view text);

// Throws InputError.
ProcessSample read_sample_json(const std::string& file_name, std::string_view text);

std::string write_sample_json(const ProcessSample& sample);

}  // namespace dumpsleuth
