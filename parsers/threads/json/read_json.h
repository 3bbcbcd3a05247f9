#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "parsers/threads/dump_list.h"

namespace dumpsleuth::threads {

// Adds the dumps of a text that is one or more documents in a JSON dialect, perhaps below a few other lines such as
// HTTP headers. False when it is not, or they hold none. Throws InputError.
bool read_json_dumps(std::string_view text, DumpList& list);

// The messages of a log that has a JSON record on each line (Docker, journalctl -o json, Logstash). Nothing when the
// text is no such log.
std::optional<std::string> unwrap_json_log(std::string_view text);

// Throws InputError if the text has the looks of such a document, but a fault comes before its threads.
void refuse_invalid_json_dump(const std::string& file_name, std::string_view text);

// The strings of several lines in such documents, as one text. Flink sends each thread as a string, and JMX a whole
// dump. Nothing when there are none.
struct JsonStrings {
  std::string text;
  bool is_cut = false;
};
std::optional<JsonStrings> unwrap_json_strings(std::string_view text);

}  // namespace dumpsleuth::threads
