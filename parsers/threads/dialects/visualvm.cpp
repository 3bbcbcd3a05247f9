// VisualVM over JMX, and the text of Spring Boot's /actuator/threaddump, which copies it.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// `"name" - Thread t@7`
std::optional<ThreadEntry> read_visualvm_header(std::string_view line, DumpStorage& /*storage*/) {
  const auto name = take_quoted(line);
  if (!name || !skip(line, " - Thread t@")) return std::nullopt;
  return ThreadEntry{.thread = {.name = *name, .id = integer_at(line)}};
}

}  // namespace

constinit const Dialect kVisualVm{.name = "visualvm", .lists_its_dumper = true, .read_header = read_visualvm_header};

}  // namespace dumpsleuth::threads
