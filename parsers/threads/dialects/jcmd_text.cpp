// jcmd Thread.dump_to_file in its plain format, from JDK 21 on. States and locks are there from JDK 25.

#include <algorithm>

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// `#7 "name" virtual WAITING 2025-01-01T00:00:00Z`
std::optional<ThreadEntry> read_jcmd_header(std::string_view line, DumpStorage& /*storage*/) {
  if (!skip(line, "#")) return std::nullopt;
  const auto id = take_integer<std::int64_t>(line);
  const auto name = id && skip(line, " ") ? take_quoted(line) : std::nullopt;
  if (!name) return std::nullopt;
  const bool is_virtual = skip(line, " virtual");
  const ThreadState state = parse_state(line);
  const bool may_go_on = std::ranges::count(*name, '"') % 2 == 1;  // On the next line.
  if (state == ThreadState::Unknown && (!line.empty() || may_go_on)) return std::nullopt;
  return ThreadEntry{.thread = {.name = *name, .id = id, .state = state, .is_virtual = is_virtual}};
}

}  // namespace

constinit const Dialect kJcmdText{.name = "jcmd-text", .is_snapshot = false, .read_header = read_jcmd_header};

}  // namespace dumpsleuth::threads
