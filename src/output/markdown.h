#pragma once

#include <string>
#include <string_view>

#include "src/output/terminal.h"

namespace dumpsleuth {

// Text as an inline code span, which shows it as it is.
std::string markdown_code(std::string_view text);

// The table with its cells escaped, and a blank line after it.
std::string markdown_table(const Table& table);

}  // namespace dumpsleuth
