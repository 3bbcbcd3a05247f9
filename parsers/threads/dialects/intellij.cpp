// IntelliJ IDEA: the export of its debugger, and the dumps that the IDE and its profiler take through ThreadMXBean.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// The debugger appends its number for the thread's object: "main@1".
std::string_view without_object_number(std::string_view name) {
  const std::size_t at = name.find_last_not_of("0123456789");
  return at != kNowhere && at + 1 < name.size() && name[at] == '@' ? name.substr(0, at) : name;
}

// "instance of a.B(id=456)" in newer releases, where "locked" lines give the same number in hexadecimal.
LockRef parse_debugger_lock(std::string_view text, DumpStorage& storage) {
  if (!skip(text, "instance of ")) return parse_lock(text, storage);
  return {static_cast<std::uint64_t>(integer_at(after(text, "id=")).value_or(0)), trim(before(text, "("))};
}

// Both imitate HotSpot's header. The debugger puts the thread's id in tid; the others have zeros.
std::optional<ThreadEntry> read_intellij_header(std::string_view line, DumpStorage& storage) {
  if (!line.starts_with('"') || (!contains(line, " nid=NA") && !contains(line, " tid=0x0 nid=0x0")))
    return std::nullopt;
  std::optional<ThreadEntry> entry = read_hotspot_header(line, storage);
  if (!entry) return std::nullopt;
  DumpedThread& thread = entry->thread;
  if (thread.vm_address != 0) {
    thread.id = static_cast<std::int64_t>(thread.vm_address);
    thread.name = without_object_number(thread.name);
    entry->waiting_may_be_timed = true;
  }
  thread.vm_address = 0;
  entry->is_java = true;
  entry->in_object_wait = false;
  return entry;
}

bool read_intellij_line(std::string_view line, OpenDump& dump) {
  if (line.starts_with("---------- ")) {  // The IDE appends its coroutines and counters.
    dump.mark_ended();
    return true;
  }
  ThreadEntry* entry = dump.entry();
  if (entry == nullptr) return false;
  if (line.starts_with("on ") && contains(line, "@")) {
    read_state_and_lock(line, *entry, dump.storage());
    return true;
  }
  constexpr std::string_view kRelease = " to release lock on ";
  if (contains(line, kRelease) && skip(line, "waiting for ")) {
    LockWait& wait = entry->wait(dump.lines().number());
    wait.kind = WaitKind::MonitorEntry;
    wait.owner_name = without_object_number(before(line, kRelease));
    wait.lock = parse_debugger_lock(after(line, kRelease), dump.storage());
    return true;
  }
  return line.starts_with("blocks ") || line == "(in native)" || line == "(suspended)";
}

}  // namespace

constinit const Dialect kIntelliJ{
    .name = "intellij",
    .read_header = read_intellij_header,
    .read_line = read_intellij_line,
};

}  // namespace dumpsleuth::threads
