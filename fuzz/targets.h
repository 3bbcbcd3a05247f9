#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parsers/input/input_file.h"

namespace dumpsleuth::fuzz {

struct Target {
  std::string_view name;  // Also of its folder in testdata/fuzz.
  // Takes any bytes through to the output. A refusal is no fault; every exception that escapes is one.
  void (*run)(std::string_view input);
  bool is_text = true;
};

std::span<const Target> targets();

// The files of one input, such as a heap and its thread dump. The line "--next-file--" stands between them.
std::vector<InputFile> files_in(std::string_view input);

}  // namespace dumpsleuth::fuzz
