// Arthas's thread command: the busiest threads (-n), and the table that it prints without options. For one thread, and
// with -b, it prints the text of ThreadMXBean.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

std::optional<ThreadEntry> read_arthas_header(std::string_view line, DumpStorage& storage) {
  if (!line.starts_with('"') || !contains(line, " cpuUsage=")) return std::nullopt;
  if (contains(line, "\" [Internal] ")) return ThreadEntry{.is_java = false};
  return read_thread_info_header(line, storage);
}

bool read_arthas_banner(std::string_view line, OpenDump& dump) {
  if (!line.starts_with("Threads Total: ") || !contains(line, "TIMED_WAITING: ")) return false;
  dump.start(kArthas);
  return true;
}

// Narrow terminals clip the cells.
ThreadState clipped_state(std::string_view cell) {
  constexpr std::size_t kShortest = 3;
  for (const ThreadState state : kJavaStates) {
    if (cell.size() >= kShortest && to_string(state).starts_with(cell)) return state;
  }
  return ThreadState::Unknown;
}

// ID, NAME (which may have spaces), GROUP, PRIORITY, STATE, some times, INTERRUPTED and DAEMON.
bool read_arthas_row(std::string_view line, OpenDump& dump) {
  if (line.starts_with("ID ") && contains(line, " NAME ")) return true;
  if (!line.ends_with(" true") && !line.ends_with(" false")) return false;
  const bool daemon = line.ends_with("true");
  const auto id = take_integer<std::int64_t>(line);
  if (!id) return false;
  if (*id < 0) return true;  // One of the JVM's own threads.

  std::string_view group;
  std::string_view priority;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view cell = take_word(rest);
    const ThreadState state = clipped_state(cell);
    if (state != ThreadState::Unknown && !group.empty() && integer_at(priority)) {
      const std::string_view name = trim(line.substr(0, group.data() - line.data()));
      dump.start_thread(kArthas,
                        {.thread = {.name = name, .id = id, .state = state, .daemon = daemon, .stack_is_cut = true}});
      dump.end_thread();
      return true;
    }
    group = priority;
    priority = cell;
  }
  return false;
}

}  // namespace

constinit const Dialect kArthas{
    .name = "arthas",
    .is_selection = true,
    .read_banner = read_arthas_banner,
    .read_header = read_arthas_header,
    .read_line = read_arthas_row,
};

}  // namespace dumpsleuth::threads
