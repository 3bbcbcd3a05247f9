#pragma once

#include <string>
#include <vector>

#include "parsers/input/input_file.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// Every thread dump in `text`, in order and in any dialect. None when the text holds no dump. Throws InputError.
std::vector<ThreadDump> read_thread_dumps(const std::string& file_name, const Bytes& text);

}  // namespace dumpsleuth
