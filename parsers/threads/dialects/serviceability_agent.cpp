// HotSpot's debugger, which reads a JVM from outside: jhsdb jstack, and jstack -F and -m up to JDK 8.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// "- a.B.run(int) @bci=7, line=38 (Interpreted frame)". With native frames mixed in, an address replaces the dash, and
// a call that was inlined has a star.
std::optional<Frame> parse_agent_frame(std::string_view text, DumpStorage& /*storage*/) {
  if (!contains(text, " @bci=") && !contains(text, " bci:")) return std::nullopt;
  std::string_view call = before(text, "(");
  call.remove_prefix(call.find_last_of(" \t") + 1);
  const std::size_t dot = call.rfind('.');
  if (dot == kNowhere) return std::nullopt;
  Frame frame{.class_name = call.substr(0, dot), .method = call.substr(dot + 1)};
  if (skip_past(text, " line=") || skip_past(text, " line:"))
    frame.line = take_integer<std::uint16_t>(text).value_or(0);
  return frame;
}

bool read_agent_banner(std::string_view line, OpenDump& dump) {
  if (line == "Deadlock Detection:") {  // Pasted without the lines above it.
    dump.start(kJhsdb);
    return true;
  }
  if (!skip(line, "Attaching to process ID ") && !line.starts_with("Attaching to core ")) return false;
  dump.start(kJhsdb);
  dump.dump().pid = integer_at(line);
  return true;
}

bool is_agent_remark(std::string_view line) {
  return line.starts_with("Debugger attached") || line.ends_with("compiler detected.") ||
         line == "Deadlock Detection:" || line == "No deadlocks found." || line.starts_with("JavaThread state:");
}

bool read_agent_line(std::string_view line, OpenDump& dump) {
  if (dump.report().read_line(line, dump.lines().number(), dump.storage()) || is_agent_remark(line)) return true;
  if (skip(line, "JVM version is ")) {
    dump.dump().jvm = line;
    return true;
  }
  const bool is_native_frame = line.starts_with("0x");
  if (dump.entry() == nullptr) return is_native_frame;
  DumpedThread& thread = dump.entry()->thread;
  if (dump.stack().add(line, parse_agent_frame)) {
    thread.stack_is_cut = false;
    return true;
  }
  if (line.starts_with("Error occurred during stack walking")) {
    thread.stack_is_cut = true;
    dump.end_thread();
    return true;
  }
  // The walk through native code often gets lost before it reaches the Java frames that a waiting thread must have.
  if (is_native_frame && dump.stack().size() == 0 && thread.state != ThreadState::Runnable) thread.stack_is_cut = true;
  return is_native_frame;
}

std::optional<ThreadEntry> read_jhsdb_header(std::string_view line, DumpStorage& storage) {
  std::optional<ThreadEntry> entry = read_hotspot_header(line, storage);
  if (entry) entry->lists_awaited_as_held = true;
  return entry;
}

bool is_native_separator(std::string_view line) {
  return skip(line, "----------------- ") && integer_at(line) && line.ends_with(" -----------------");
}

bool read_jhsdb_line(std::string_view line, OpenDump& dump) {
  // With --mixed each thread gets a separator, and Java threads a header as well. jstack -m has only the separators.
  if (is_native_separator(line)) {
    const bool is_jdk_8_or_older = contains(before(dump.dump().jvm, "+"), "-b") || dump.dump().jvm.starts_with("1.");
    if (is_jdk_8_or_older) return false;
    dump.end_thread();
    return true;
  }
  return read_agent_line(line, dump);
}

// "Thread 4711: (state = BLOCKED)". The number is the OS's, and BLOCKED only means stopped for the debugger.
std::optional<ThreadEntry> read_forced_header(std::string_view line, DumpStorage& /*storage*/) {
  if (is_native_separator(line)) return ThreadEntry{.thread = {.name = first_word(after(line, " "))}, .is_java = false};
  if (!line.starts_with("Thread ") || !contains(line, ": (state = ")) return std::nullopt;
  ThreadEntry entry{.thread = {.name = before(line, ": (state = ")}};
  entry.thread.native_id = integer_at(after(line, " "));
  if (contains(line, "= IN_")) entry.implied_state = ThreadState::Runnable;
  return entry;
}

}  // namespace

constinit const Dialect kJhsdb{
    .name = "jhsdb",
    .lock_ids_are_addresses = true,
    .reports_deadlocks = true,
    .read_banner = read_agent_banner,
    .read_header = read_jhsdb_header,
    .read_line = read_jhsdb_line,
};

constinit const Dialect kJstackForced{
    .name = "jstack-F",
    .lock_ids_are_addresses = true,
    .reports_deadlocks = true,
    .read_header = read_forced_header,
    .read_line = read_agent_line,
};

}  // namespace dumpsleuth::threads
