#pragma once

#include <string_view>

#include "parsers/mat/facts.h"

// The .threads file that MAT writes beside a heap dump: each thread's address, stack and locals, and no names.
namespace dumpsleuth::mat {

bool is_threads_file(std::string_view text);

// A last line without its end is left out. Throws InputError.
void read_threads_file(std::string_view file, std::string_view text, Facts& facts);

}  // namespace dumpsleuth::mat
