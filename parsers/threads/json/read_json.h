#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "parsers/threads/dump_list.h"

namespace dumpsleuth::threads {

// Adds the dumps of a text that is one or more documents in a JSON dialect, perhaps below a few other lines such as
// HTTP headers. False when it is not. Throws InputError.
bool read_json_dumps(std::string_view text, DumpList& list);

// The messages of a log that has a JSON record on each line (Docker, journalctl -o json, Logstash). Nothing when the
// text is no such log.
std::optional<std::string> unwrap_json_log(std::string_view text);

}  // namespace dumpsleuth::threads
