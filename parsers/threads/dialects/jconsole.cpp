// Text copied from JConsole's Threads tab.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {
namespace {

// "Name: main" could be anything, so it takes the state below to make it a header.
bool read_jconsole_name(std::string_view line, OpenDump& dump) {
  if (!skip(line, "Name: ")) return false;
  Lines ahead = dump.lines();
  if (!ahead.advance() || parse_state(after(ahead.text(), "State: ")) == ThreadState::Unknown) return false;
  dump.start_thread(kJConsole, {.thread = {.name = line}});
  return true;
}

}  // namespace

// Each thread is fetched when it is clicked.
constinit const Dialect kJConsole{
    .name = "jconsole",
    .is_snapshot = false,
    .is_selection = true,
    .read_banner = read_jconsole_name,
};

}  // namespace dumpsleuth::threads
