// BEA's and Oracle's JRockit: jrcmd PID print_threads, or kill -3.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/open_dump.h"

namespace dumpsleuth::threads {
namespace {

bool read_jrockit_banner(std::string_view line, OpenDump& dump) {
  if (!line.starts_with("===== FULL THREAD DUMP")) return false;
  dump.start(kJRockit);
  return true;
}

// `"name" id=10 idx=0x14 tid=4140 prio=5 alive, in native, blocked, daemon`. Waits are told from the stack.
std::optional<ThreadEntry> read_jrockit_header(std::string_view line, DumpStorage& /*storage*/) {
  const auto name = line.starts_with('"') && contains(line, " idx=0x") ? take_quoted(line) : std::nullopt;
  if (!name || !skip(line, " id=")) return std::nullopt;
  ThreadEntry entry{.thread = {.name = *name, .id = integer_at(line), .native_id = integer_at(after(line, " tid="))}};
  entry.thread.daemon = contains(line, ", daemon");
  entry.is_java = !name->starts_with('(');
  entry.implied_state = contains(line, ", blocked")   ? ThreadState::Blocked
                        : contains(line, ", waiting") ? ThreadState::Waiting
                                                      : ThreadState::Runnable;
  return entry;
}

// Under the heading, each link of a cycle is `"name" id=10 idx=0x14 tid=4140 waiting for a/B@0x7f held by:`.
void read_circular_chains(OpenDump& dump) {
  for (Lines ahead = dump.lines(); ahead.advance();) {
    std::string_view line = ahead.text();
    if (line.ends_with("lock chains") || line.starts_with("===== ")) break;
    const auto name = line.ends_with(" held by:") ? take_quoted(line) : std::nullopt;
    Lines next = ahead;
    if (!name || !next.advance()) continue;
    std::string_view owner = next.text();
    dump.report().add({.name = *name,
                       .state = ThreadState::Blocked,
                       .reported_deadlocked = true,
                       .wait = LockWait{.kind = WaitKind::MonitorEntry,
                                        .lock = parse_lock(after(line, " waiting for "), dump.storage()),
                                        .owner_name = take_quoted(owner).value_or(""),
                                        .line = ahead.number()},
                       .line = ahead.number()});
  }
}

bool read_jrockit_line(std::string_view line, OpenDump& dump) {
  if (dump.has_ended() || line.starts_with("===== FULL")) return false;
  if (line.starts_with("===== END OF THREAD DUMP")) {
    dump.mark_ended();
  } else if (line == "-- end of trace") {
    dump.end_thread();
  } else if (line.ends_with(" lock chains")) {
    dump.end_thread();
    dump.mark_complete();
    if (line.starts_with("Circular") && dump.report().size() == 0) read_circular_chains(dump);
  } else if (!dump.has_headers() && contains(line, "JRockit")) {
    dump.dump().jvm = line;
  } else if (!dump.has_headers() && has_clock_time(line)) {
    dump.dump().time = line;
  } else {
    const bool is_link = line.starts_with('"') && contains(line, " idx=0x") && !contains(line, " prio=");
    return is_link || line.starts_with("Chain ") || line.starts_with("======");
  }
  return true;
}

}  // namespace

constinit const Dialect kJRockit{
    .name = "jrockit",
    .lock_ids_are_addresses = true,
    .shows_monitors = true,
    .marks_its_end = true,
    .reports_deadlocks = true,
    .read_banner = read_jrockit_banner,
    .read_header = read_jrockit_header,
    .read_line = read_jrockit_line,
};

}  // namespace dumpsleuth::threads
