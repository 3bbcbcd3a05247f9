// Lists of threads in a product's own layout: Ignite's, Spark's, WebLogic's, Mission Control's and many more. Two of
// them need more than text/loose_header.h gives.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {
namespace {

bool read_hadoop_line(std::string_view line, OpenDump& dump) {
  if (line != "Inactive") return false;
  dump.note_ended_thread();
  return true;
}

void finish_hadoop(OpenDump& dump) {
  for (const std::string_view line : dump.first_line().preceding()) {
    if (line.ends_with(" active threads")) dump.expect_threads(static_cast<std::size_t>(integer_at(line).value_or(0)));
  }
}

// The watchdog prints only when the game's main loop has stopped.
void finish_watchdog(OpenDump& dump) {
  std::optional<double> seconds;
  for (const std::string_view line : dump.first_line().preceding()) {
    if (const auto count = decimal_at(after(line, "has not responded for "))) seconds = count;
  }
  for (DumpedThread& thread : dump.dump().threads) {
    if (thread.name != "Server thread") continue;
    thread.reported_stuck = true;
    thread.stuck_seconds = seconds;
  }
}

}  // namespace

constinit const Dialect kThreadList{.name = "thread-list", .is_loose = true};

// The /stacks page of Hadoop, HBase and their relatives.
constinit const Dialect kHadoop{
    .name = "hadoop", .is_loose = true, .read_line = read_hadoop_line, .finish = finish_hadoop};

// The watchdog of Spigot and Paper, which are Minecraft servers.
constinit const Dialect kWatchdog{.name = "paper-watchdog", .is_loose = true, .finish = finish_watchdog};

}  // namespace dumpsleuth::threads
