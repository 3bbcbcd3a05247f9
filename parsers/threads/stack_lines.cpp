#include "parsers/threads/stack_lines.h"

#include <array>

#include "parsers/threads/frame_text.h"
#include "parsers/threads/java_text.h"
#include "parsers/threads/pattern.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/thread_fields.h"

namespace dumpsleuth::threads {
namespace {

struct WaitWording {
  std::string_view words;
  WaitKind kind;
};

// The JDK's own. Other wordings are left to read_lock_fields, which is slower.
constexpr std::array<WaitWording, 6> kWaitWordings{{
    {"parking to wait for", WaitKind::Park},
    {"waiting on", WaitKind::ObjectWait},
    {"waiting to lock", WaitKind::MonitorEntry},
    {"waiting to re-lock in wait()", WaitKind::ObjectWait},  // Some JDKs print it before the notify too (JDK-8150689).
    {"blocked on", WaitKind::MonitorEntry},
    {"sleeping on", WaitKind::ObjectWait},
}};

int last_frame(const OpenThread& thread) {
  return thread.entry.is_interrupted ? -1 : static_cast<int>(thread.list.stacks().size()) - 1;
}

// The JVM does not always know the object: "<no object reference available>", "an unknown object".
bool is_understood(const LockRef& lock, std::string_view text) {
  return lock.id != 0 || (hex_at(after(text, "0x")).value_or(0) == 0 && !contains(text, "@"));
}

// NiFi says "waiting on" of the monitors that a thread holds. ThreadInfo has that line only under the innermost frame,
// and for the lock that the header names.
bool is_misworded_monitor(const LockRef& lock, std::string_view text, const OpenThread& thread) {
  if (trim(text).starts_with('<') || !contains(text, "@") || last_frame(thread) < 0) return false;
  const DumpedThread& own = thread.entry.thread;
  if (own.wait && own.wait->lock.id != 0) return own.wait->lock.id != lock.id;
  return own.state == ThreadState::Runnable || last_frame(thread) > 0;
}

bool read_wait(std::string_view text, const OpenThread& thread) {
  if (skip(text, "waiting on the Class initialization monitor for ")) {
    thread.entry.thread.wait = LockWait{.kind = WaitKind::ClassInit, .lock = {.class_name = text}, .line = thread.line};
    return true;
  }
  for (const auto& [words, kind] : kWaitWordings) {
    if (!skip(text, words)) continue;
    const LockRef lock = parse_lock(text, thread.list.storage());
    if (!is_understood(lock, text)) return false;
    if (kind == WaitKind::ObjectWait && is_misworded_monitor(lock, text, thread)) {
      add_monitor(lock, thread);
      return true;
    }
    LockWait& wait = thread.entry.wait(thread.line);
    if (wait.lock.id == 0) {
      wait.kind = kind;
      wait.lock = lock;
      wait.line = thread.line;
    }
    if (!text.ends_with(')') || contains(text, " by ")) read_owner(text, wait);
    return true;
  }
  return false;
}

bool read_held_monitor(std::string_view text, const OpenThread& thread) {
  if (!skip(text, "locked")) return false;
  const LockRef lock = parse_lock(text, thread.list.storage());
  if (!is_understood(lock, text)) return false;
  add_monitor(lock, thread);
  if (text.ends_with('!') && skip_past(text, " but blocks ")) {  // Arthas
    thread.entry.thread.reported_waiters = take_integer<std::uint32_t>(text).value_or(0);
  }
  return true;
}

bool read_listed_locks(std::string_view text, const OpenThread& thread) {
  if (text == "None" || text == "none") return true;
  // The list comes after a mounted virtual thread's frames, but is the carrier's.
  const bool is_carriers = thread.entry.is_mounted && !thread.dump.threads.empty();
  DumpedThread& owner = is_carriers ? thread.dump.threads.back() : thread.entry.thread;
  const bool is_monitor = thread.entry.lock_list == LockList::Monitors;
  const auto add = [&](const LockRef& lock) {
    owner.held.push_back({.lock = lock, .is_monitor = is_monitor, .line = thread.line});
  };
  if (!skip(text, "locked ")) skip(text, "Locked ");
  const LockRef plain =
      !text.starts_with('<') && contains(text, ", ") ? LockRef{} : parse_lock(text, thread.list.storage());
  if (plain.id != 0 && !contains(plain.class_name, "(")) {
    add(plain);
    return true;
  }
  const std::size_t count = owner.held.size();
  while (const auto lock = take_lock(text, thread.list.storage())) add(*lock);
  if (owner.held.size() > count) return true;
  // A class alone says nothing of which lock it is.
  static const Pattern class_alone(R"re(^(?:\w+\.)+[A-Z][\w$]*(?:$| at | \(depth))re");
  return class_alone.is_in(text);
}

bool read_list_heading(std::string_view line, const OpenThread& thread) {
  LockList list = LockList::Synchronizers;
  std::string_view rest;
  if (line != "Locked ownable synchronizers:" && !line.starts_with("Number of locked synchronizers")) {
    if (!contains(line, "ynchronizers") && !contains(line, "onitors")) return false;
    static const Pattern heading(
        R"re((?i)^\W*(?:number of )?(?:(?:locked|held|owned|holding) )?(?:ownable )?(?:synchronizers|(monitors))\b(.*))re");
    const auto match = heading.find(line);
    if (!match || has_state_word(line)) return false;
    if (!(*match)[1].empty()) list = LockList::Monitors;
    rest = (*match)[2];
  }
  (list == LockList::Monitors ? thread.dump.shows_monitors : thread.dump.shows_synchronizers) = true;
  thread.entry.lock_list = list;
  read_listed_locks(rest, thread);
  return true;
}

bool read_lock_in_other_words(std::string_view text, const OpenThread& thread) {
  const std::size_t count = thread.entry.thread.held.size();
  if (!read_lock_fields(text, thread.entry, thread.list.storage(), {thread.line, last_frame(thread)})) return false;
  if (thread.entry.thread.held.size() > count && last_frame(thread) >= 0) thread.dump.shows_monitors = true;
  return true;
}

bool read_lock_line(std::string_view text, const OpenThread& thread) {
  ThreadEntry& entry = thread.entry;
  if (entry.lock_list != LockList::None) return read_listed_locks(text, thread);
  if (entry.is_interrupted && !entry.thread.stack_is_cut) return false;  // Its stack had ended.
  if (read_held_monitor(text, thread) || read_wait(text, thread)) return true;
  if (text.starts_with("eliminated") || text == "lock is eliminated") return true;
  if (contains(text, "&lt;")) return false;
  if (starts_with_lock_words(text)) return read_lock_in_other_words(text, thread);
  // In any words, it adds nothing to name the awaited lock again.
  const std::optional<LockRef> lock = entry.thread.wait ? take_lock(text, thread.list.storage()) : std::nullopt;
  return lock && lock->id == entry.thread.wait->lock.id && text.empty();
}

bool says_frames_are_left_out(std::string_view line) { return line.starts_with("...") || line == "(...)"; }

bool read_frame(std::string_view line, const OpenThread& thread, bool is_loose) {
  ThreadEntry& entry = thread.entry;
  // Some tools list the locks above the stack.
  const bool follows_list = is_loose && thread.list.stacks().size() == 0 && !entry.is_interrupted;
  if (!entry.takes_frames() && !follows_list) return false;
  constexpr std::string_view kHolding = " => ";  // Spark
  if (!thread.list.stacks().add(before(line, kHolding), parse_frame)) return false;
  entry.lock_list = LockList::None;
  return !contains(line, kHolding) || read_lock_in_other_words(after(line, kHolding), thread);
}

}  // namespace

bool read_stack_line(std::string_view line, const OpenThread& thread, bool is_loose) {
  if (line.starts_with("- ") || line.starts_with("-- ") || line.starts_with("^-- ")) {
    const std::string_view text = trim(after(line, " "));
    return read_lock_line(text, thread) || (is_loose && read_frame(text, thread, is_loose));
  }
  if (says_frames_are_left_out(line)) {
    if (!thread.entry.takes_frames()) return false;  // An exception's "... 12 more".
    thread.entry.thread.stack_is_cut = true;
    return true;
  }
  if (line == "at (empty stack)" || read_list_heading(line, thread) || read_frame(line, thread, is_loose)) return true;
  if (!is_loose || thread.entry.is_interrupted) return false;
  if (thread.entry.lock_list != LockList::None) {
    // A header can name a lock too, but with more words.
    return !has_state_word(line) && !line.starts_with('"') && read_listed_locks(line, thread);
  }
  return starts_with_lock_words(line) && !has_state_word(line) && read_lock_in_other_words(line, thread);
}

void add_monitor(const LockRef& lock, const OpenThread& thread) {
  // Above the frames, tools that know no monitors repeat the awaited lock as "locked".
  if (thread.list.stacks().size() > 0) thread.dump.shows_monitors = true;
  if (lock.id == 0 && lock.class_name.empty()) return;
  thread.entry.thread.held.push_back({.lock = lock, .frame = last_frame(thread), .line = thread.line});
}

}  // namespace dumpsleuth::threads
