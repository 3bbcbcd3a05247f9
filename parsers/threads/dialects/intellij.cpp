// IntelliJ IDEA: the export of its debugger, and the dumps that the IDE and its profiler take through ThreadMXBean.

#include "parsers/threads/dialects/dialects.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/entry_lines.h"

namespace dumpsleuth::threads {
namespace {

// Both imitate HotSpot's header. The debugger puts the thread's id in tid; the others have zeros.
std::optional<ThreadEntry> read_intellij_header(std::string_view line, DumpStorage& storage) {
  if (!line.starts_with('"') || (!contains(line, " nid=NA") && !contains(line, " tid=0x0 nid=0x0")))
    return std::nullopt;
  std::optional<ThreadEntry> entry = read_hotspot_header(line, storage);
  if (!entry) return std::nullopt;
  DumpedThread& thread = entry->thread;
  if (thread.vm_address != 0) thread.id = static_cast<std::int64_t>(thread.vm_address);
  thread.vm_address = 0;
  entry->is_java = true;
  entry->in_object_wait = false;
  return entry;
}

bool read_intellij_line(std::string_view line, OpenDump& dump) {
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
    wait.owner_name = before(line, kRelease);
    wait.lock = parse_lock(after(line, kRelease), dump.storage());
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
