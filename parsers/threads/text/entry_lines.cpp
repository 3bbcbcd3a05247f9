#include "parsers/threads/text/entry_lines.h"

#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {
namespace {

// A second state line is that of a thread whose header was lost or garbled.
void read_state_line(std::string_view text, OpenDump& dump) {
  if (dump.stack().size() > 0 || dump.entry()->lock_list != LockList::None) {
    if (!dump.dialect()->is_selection && dump.dump().lost_lines == 0) dump.note_lost_line();
    dump.start_thread(*dump.dialect(), {});
  }
  ThreadEntry& entry = *dump.entry();
  entry.is_java = true;
  if (text.ends_with("(parking)")) entry.stated_pause = Pause::Park;
  if (text.ends_with("(on object monitor)")) entry.stated_pause = Pause::ObjectWait;
  if (text.ends_with("(sleeping)")) entry.stated_pause = Pause::Sleep;
  read_state_and_lock(text, entry, dump.storage());
}

}  // namespace

bool read_entry_line(std::string_view line, OpenDump& dump) {
  ThreadEntry& entry = *dump.entry();
  if (skip(line, kStateLabel)) {
    read_state_line(line, dump);
    return true;
  }
  // A JVM that marks the end of its dump has one wording, and prints among the program's own output.
  const bool is_loose = !dump.dialect()->marks_its_end && dump.is_near();
  const bool is_above_stack = is_loose && dump.stack().size() == 0 && !entry.is_interrupted;
  if (read_stack_line(line, dump.thread(), is_loose)) return true;
  if (!is_above_stack || !starts_with_field(line)) return false;
  read_fields(line, entry, dump.storage(), {dump.lines().number()});
  return true;
}

void read_state_and_lock(std::string_view text, ThreadEntry& entry, DumpStorage& storage) {
  if (const ThreadState state = parse_state(text); state != ThreadState::Unknown) {
    entry.thread.state = state;
    take_word(text);
  }
  text = trim(text);
  if (!skip(text, "on ") || !contains(first_word(text), "@")) {
    if (!text.starts_with('(') || contains(text, "@")) read_lock_fields(text, entry, storage, {entry.thread.line});
    return;
  }
  skip(text, "lock=");
  LockWait& wait = entry.wait(entry.thread.line);
  wait.lock = parse_lock(text, storage);
  read_owner(text, wait);
}

}  // namespace dumpsleuth::threads
