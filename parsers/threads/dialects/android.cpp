// Android's ANR traces, from ART and Dalvik. A file has a dump for each process.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

ThreadState android_state(std::string_view word) {
  using enum ThreadState;
  if (word == "Blocked" || word == "MONITOR") return Blocked;
  if (word == "TimedWaiting" || word == "Sleeping" || word == "TIMED_WAIT") return TimedWaiting;
  if (word.starts_with("Waiting") || word == "WAIT" || word == "VMWAIT") return Waiting;
  if (word == "Runnable" || word == "Native" || word == "RUNNABLE" || word == "NATIVE") return Runnable;
  return Unknown;
}

// "----- pid 4711 at 2023-04-04 22:06:31.064+0200 -----"
bool read_android_banner(std::string_view line, OpenDump& dump) {
  if (!skip(line, "----- pid ")) return false;
  dump.start(kAndroid);
  dump.dump().pid = integer_at(line);
  dump.dump().time = before(after(line, " at "), " -----");
  return true;
}

// `"main" prio=5 tid=1 Blocked`. The tid is the runtime's own number, by which lock lines name owners.
std::optional<ThreadEntry> read_android_header(std::string_view line, DumpStorage& /*storage*/) {
  const auto name = take_quoted(line);
  if (!name) return std::nullopt;
  if (line.ends_with("(not attached)") || line.starts_with(" sysTid=")) return ThreadEntry{.is_java = false};
  const bool daemon = line.starts_with(" daemon");
  const auto id = skip_past(line, " tid=") ? take_integer<std::int64_t>(line) : std::nullopt;
  const std::string_view state = first_word(line);
  if (!id || !line.starts_with(' ') || state.empty() || state.front() < 'A' || state.front() > 'Z') return std::nullopt;
  return ThreadEntry{.thread = {.name = *name, .id = id, .state = android_state(state), .daemon = daemon}};
}

bool read_android_line(std::string_view line, OpenDump& dump) {
  if (dump.has_ended()) return false;
  if (line.starts_with("----- end ")) {
    dump.mark_ended();
    return true;
  }
  if (skip(line, "DALVIK THREADS")) {
    dump.expect_threads(static_cast<std::size_t>(integer_at(after(line, "(")).value_or(0)));
    return true;
  }
  if (skip(line, "Cmd line: ")) {
    dump.dump().jvm = line;
    return true;
  }
  if (line.starts_with('"') || line.starts_with("----- pid ")) return false;
  // The runtime's statistics come before the threads or after them.
  if (dump.entry() != nullptr && dump.follows_blank() && !line.starts_with("at ") && !line.starts_with("- ") &&
      !line.starts_with("| ")) {
    dump.end_thread();
  }
  if (dump.entry() == nullptr) return true;
  if (const auto nanoseconds = integer_at(after(line, "schedstat=( "))) {
    dump.entry()->thread.cpu_ms = static_cast<double>(*nanoseconds) / 1e6;
  }
  if (const auto id = integer_at(after(line, "sysTid="))) dump.entry()->thread.native_id = id;
  return line.starts_with("| ") || line.starts_with("native: ") || line.starts_with("kernel: ") ||
         line.starts_with('#') || line.starts_with('(') || line.starts_with("... repeated ") ||
         line.starts_with("DumpLatencyMs:");
}

}  // namespace

constinit const Dialect kAndroid{
    .name = "android-anr",
    .shows_monitors = true,
    .marks_its_end = true,
    .read_banner = read_android_banner,
    .read_header = read_android_header,
    .read_line = read_android_line,
};

}  // namespace dumpsleuth::threads
