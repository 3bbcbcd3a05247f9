// ThreadInfo.toString and its many imitations: Dubbo's automatic dump, Tomcat's, Dropwizard's, Jenkins's and the JDK's
// FullThreadDump demo.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {
namespace {

// The owner's name is quoted too, so the thread's own ends at the first quote that its fields follow.
std::optional<std::string_view> take_name(std::string_view& line) {
  if (!line.starts_with('"')) return std::nullopt;
  for (std::size_t close = line.find("\" ", 1); close != kNowhere; close = line.find("\" ", close + 1)) {
    const std::string_view fields = line.substr(close + 2);
    if (!fields.starts_with("Id=") && !fields.starts_with("id=") && !fields.starts_with("prio=") &&
        !fields.starts_with("daemon ")) {
      continue;
    }
    const std::string_view name = line.substr(1, close - 1);
    line = fields;
    return name;
  }
  return std::nullopt;
}

bool read_mx_bean_line(std::string_view line, OpenDump& dump) {
  if (line == "<EndOfDump>") {
    dump.mark_ended();
    return true;
  }
  ThreadEntry* entry = dump.entry();
  if (entry == nullptr || !skip(line, "locks ")) return false;
  // Tomcat lists synchronizers above the stack.
  const LockRef lock = parse_lock(line, dump.storage());
  if (lock.id != 0) entry->thread.held.push_back({.lock = lock, .is_monitor = false, .line = dump.lines().number()});
  return lock.id != 0;
}

}  // namespace

std::optional<ThreadEntry> read_thread_info_header(std::string_view line, DumpStorage& storage) {
  const auto name = take_name(line);
  if (!name) return std::nullopt;
  ThreadEntry entry{.thread = {.name = *name}};
  bool has_times = false;
  const std::string_view fields = line;
  for (line = trim(line); !line.empty(); line = trim(line)) {
    skip(line, "state=");
    if (parse_state(line) != ThreadState::Unknown) break;
    std::string_view word = take_word(line);
    if (word == "daemon") entry.thread.daemon = true;
    if (skip(word, "Id=") || skip(word, "id=")) entry.thread.id = integer_at(word);
    if (skip(word, "time=")) entry.thread.cpu_ms = decimal_at(word);
    if (word == "blocked") entry.thread.blocked_count = integer_at(trim(line));
    if (word == "waited") entry.thread.waited_count = integer_at(trim(line));
    if (word.starts_with("usr=")) has_times = true;  // Tomcat, whose state has a line of its own.
  }
  if (!entry.thread.id || (line.empty() && !has_times)) return std::nullopt;
  read_state_and_lock(line, entry, storage);
  if (contains(fields, "Cnt") || contains(fields, "ount") || contains(fields, "DEADLOCKED"))
    read_fields(fields, entry, storage, {});
  return entry;
}

constinit const Dialect kThreadMxBean{
    .name = "threadmxbean",
    .lists_its_dumper = true,
    .read_header = read_thread_info_header,
    .read_line = read_mx_bean_line,
};

}  // namespace dumpsleuth::threads
