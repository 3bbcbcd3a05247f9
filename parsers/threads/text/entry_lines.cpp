#include "parsers/threads/text/entry_lines.h"

#include <array>

#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

struct WaitWording {
  std::string_view words;
  WaitKind kind;
};

constexpr std::array<WaitWording, 6> kWaitWordings{{
    {"parking to wait for", WaitKind::Park},
    {"waiting on", WaitKind::ObjectWait},
    {"waiting to lock", WaitKind::MonitorEntry},
    {"waiting to re-lock in wait()", WaitKind::ObjectWait},  // Some JDKs print it before the notify too (JDK-8150689).
    {"blocked on", WaitKind::MonitorEntry},
    {"sleeping on", WaitKind::ObjectWait},
}};

bool read_wait(std::string_view text, OpenDump& dump) {
  const std::uint32_t line = dump.lines().number();
  if (skip(text, "waiting on the Class initialization monitor for ")) {
    dump.entry()->thread.wait = LockWait{.kind = WaitKind::ClassInit, .lock = {.class_name = text}, .line = line};
    return true;
  }
  for (const auto& [words, kind] : kWaitWordings) {
    if (!skip(text, words)) continue;
    LockWait& wait = dump.entry()->wait(line);
    if (wait.lock.id == 0) {
      wait.kind = kind;
      wait.lock = parse_lock(text, dump.storage());
      wait.line = line;
    }
    if (!text.ends_with(')') || contains(text, " by ")) read_owner(text, wait);
    return true;
  }
  return false;
}

bool read_synchronizer(std::string_view text, OpenDump& dump) {
  if (text == "None") return true;
  if (!skip(text, "locked ")) skip(text, "Locked ");
  const LockRef lock = parse_lock(text, dump.storage());
  if (lock.id == 0) return false;
  // The list comes after a mounted virtual thread's frames, but is the carrier's.
  const bool is_carriers = dump.entry()->is_mounted && !dump.dump().threads.empty();
  DumpedThread& owner = is_carriers ? dump.dump().threads.back() : dump.entry()->thread;
  owner.held.push_back({.lock = lock, .is_monitor = false, .line = dump.lines().number()});
  return true;
}

bool read_lock_line(std::string_view text, OpenDump& dump) {
  if (dump.entry()->in_synchronizer_list) return read_synchronizer(text, dump);
  if (dump.entry()->is_interrupted && !dump.entry()->thread.stack_is_cut) return false;  // Its stack had ended.
  if (skip(text, "locked")) {
    add_monitor(parse_lock(text, dump.storage()), dump);
    return true;
  }
  return read_wait(text, dump) || text.starts_with("eliminated") || text == "lock is eliminated";
}

bool heads_synchronizer_list(std::string_view line) {
  return line.starts_with("Locked ownable synchronizers") || line.starts_with("Locked synchronizers") ||
         line.starts_with("Number of locked synchronizers");
}

// A second state line is that of a thread whose header was lost or garbled.
void read_state_line(std::string_view text, OpenDump& dump) {
  if (dump.stack().size() > 0 || dump.entry()->in_synchronizer_list) dump.start_thread(*dump.dialect(), {});
  ThreadEntry& entry = *dump.entry();
  entry.is_java = true;
  read_state_and_lock(text, entry, dump.storage());
}

}  // namespace

bool read_entry_line(std::string_view line, OpenDump& dump) {
  ThreadEntry& entry = *dump.entry();
  if (skip(line, "- ")) return read_lock_line(trim(line), dump);
  if (skip(line, kStateLabel)) {
    read_state_line(line, dump);
  } else if (heads_synchronizer_list(line)) {
    entry.in_synchronizer_list = true;
    dump.dump().shows_synchronizers = true;
  } else if (line.starts_with("owned by ")) {
    read_owner(line, entry.wait(entry.thread.line));
  } else if (line == "..." || line == "(...)" || line.starts_with("...(more frames")) {
    entry.thread.stack_is_cut = true;
  } else {
    return entry.takes_frames() && dump.stack().add(line, parse_frame);
  }
  return true;
}

void read_state_and_lock(std::string_view text, ThreadEntry& entry, DumpStorage& storage) {
  if (const ThreadState state = parse_state(text); state != ThreadState::Unknown) {
    entry.thread.state = state;
    take_word(text);
  }
  text = trim(text);
  if (!skip(text, "on ")) return;
  skip(text, "lock=");
  LockWait& wait = entry.wait(entry.thread.line);
  wait.lock = parse_lock(text, storage);
  read_owner(text, wait);
}

void add_monitor(const LockRef& lock, OpenDump& dump) {
  // Above the frames, tools that know no monitors repeat the awaited lock as "locked".
  if (dump.stack().size() > 0) dump.dump().shows_monitors = true;
  if (lock.id == 0 && lock.class_name.empty()) return;
  const int frame = dump.entry()->is_interrupted ? -1 : static_cast<int>(dump.stack().size()) - 1;
  dump.entry()->thread.held.push_back({.lock = lock, .frame = frame, .line = dump.lines().number()});
}

bool names_a_throwable(std::string_view line) {
  return contains(line, "Exception") || contains(line, "Error") || contains(line, "Throwable") ||
         line.starts_with("Caused by:") || line.starts_with("Suppressed:");
}

}  // namespace dumpsleuth::threads
