#include "parsers/threads/read_thread_dumps.h"

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/json/read_json.h"
#include "parsers/threads/text/read_text.h"

namespace dumpsleuth {

std::vector<ThreadDump> read_thread_dumps(const std::string& file_name, const Bytes& text) {
  std::optional<std::string> messages = threads::unwrap_json_log(text.view);
  const Bytes content = messages ? Bytes::copy_of(std::move(*messages)) : text;

  threads::DumpList list(file_name, content);
  if (!threads::read_json_dumps(content.view, list)) threads::read_text_dumps(content.view, list);
  if (list.empty()) threads::read_pasted_stacks(content.view, list);
  return list.take();
}

}  // namespace dumpsleuth
