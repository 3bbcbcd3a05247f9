#include "parsers/threads/read_thread_dumps.h"

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/json/read_json.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/read_text.h"

namespace dumpsleuth {
namespace {

// Tickets and mail turn some spaces into no-break spaces. Nobody pastes a large file, so those are spared the copy.
std::optional<std::string> with_plain_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  constexpr std::size_t kLargestPaste = 8'000'000;
  if (text.size() > kLargestPaste || !threads::contains(text, kNoBreakSpace)) return std::nullopt;
  std::string plain(threads::before(text, kNoBreakSpace));
  while (threads::skip_past(text, kNoBreakSpace)) plain.append(" ").append(threads::before(text, kNoBreakSpace));
  return plain;
}

}  // namespace

std::vector<ThreadDump> read_thread_dumps(const std::string& file_name, const Bytes& text) {
  std::optional<std::string> rewritten = threads::unwrap_json_log(text.view);
  if (!rewritten) rewritten = with_plain_spaces(text.view);
  const Bytes content = rewritten ? Bytes::copy_of(std::move(*rewritten)) : text;

  threads::DumpList list(file_name, content);
  if (!threads::read_json_dumps(content.view, list)) threads::read_text_dumps(content.view, list);
  if (list.empty()) threads::read_pasted_stacks(content.view, list);
  return list.take();
}

}  // namespace dumpsleuth
