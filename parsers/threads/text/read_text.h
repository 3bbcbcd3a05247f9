#pragma once

#include <string_view>

#include "parsers/threads/dump_list.h"

namespace dumpsleuth::threads {

// Adds each dump that is printed in the text, among whatever else, in any of the text dialects.
void read_text_dumps(std::string_view text, DumpList& list);

}  // namespace dumpsleuth::threads
