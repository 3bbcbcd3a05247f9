#include "parsers/threads/text/deadlock_report.h"

#include <unordered_map>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// "waiting to lock monitor 0x1 (object 0x2, a a.B)," or "waiting for ownable synchronizer 0x2, (a a.B),".
LockWait parse_reported_wait(std::string_view line, DumpStorage& storage) {
  LockWait wait;
  if (!skip_past(line, "synchronizer ")) {
    wait.kind = WaitKind::MonitorEntry;
    if (!skip_past(line, "(object ") && !skip_past(line, "(Object@")) return wait;
  }
  wait.lock.id = hex_at(line).value_or(0);
  if (skip_past(line, "(a ") || skip_past(line, ", a ")) wait.lock.class_name = storage.keep_dotted(before(line, ")"));
  return wait;
}

}  // namespace

bool DeadlockReport::starts_at(std::string_view line) {
  return line.starts_with("Found one Java-level deadlock") || line.starts_with("FOUND A JAVA LEVEL DEADLOCK");
}

bool DeadlockReport::read_line(std::string_view line, std::uint32_t number, DumpStorage& storage) {
  if (starts_at(line)) {
    part_ = Part::Summary;
    return true;
  }
  if (part_ == Part::NotStarted || part_ == Part::Finished) return false;
  if (line.starts_with("Found ") && contains(line, " deadlock")) {
    part_ = Part::Finished;
    return true;
  }
  if (line.starts_with("Java stack information") || line.starts_with("JAVA STACK INFORMATION")) {
    part_ = Part::Stacks;
    return true;
  }
  if (line.find_first_not_of("=-") == kNowhere) return true;
  return part_ == Part::Summary && read_summary_line(line, number, storage);
}

bool DeadlockReport::read_summary_line(std::string_view line, std::uint32_t number, DumpStorage& storage) {
  if (line.ends_with("\":")) {
    const auto name = take_quoted(line);
    if (name) listed_.push_back({.name = *name, .reported_deadlocked = true, .line = number});
    return name.has_value();
  }
  if (listed_.empty()) return false;
  DumpedThread& thread = listed_.back();
  if (line.starts_with("waiting ")) {
    thread.wait = parse_reported_wait(line, storage);
    thread.wait->line = number;
    thread.state = thread.wait->kind == WaitKind::Park ? ThreadState::Unknown : ThreadState::Blocked;
    return true;
  }
  if (!thread.wait || (!skip_past(line, "which is held by ") && !skip_past(line, "which is locked by "))) return false;
  thread.wait->owner_name = take_quoted(line).value_or("");
  return true;
}

void DeadlockReport::apply_to(ThreadDump& dump) const {
  if (listed_.empty()) return;
  std::unordered_map<std::string_view, DumpedThread*> by_name;  // Null for a name that several threads have.
  for (DumpedThread& thread : dump.threads) {
    const auto [known, is_new] = by_name.try_emplace(thread.name, &thread);
    if (!is_new) known->second = nullptr;
  }

  std::unordered_map<std::uint64_t, const LockWait*> by_lock;
  for (const DumpedThread& listed : listed_) {
    if (!listed.wait || listed.wait->lock.id == 0) continue;
    by_lock[listed.wait->lock.id] = &*listed.wait;
    const auto named = by_name.find(listed.name);
    if (named == by_name.end()) {
      dump.reported_only.push_back(listed);
      dump.reported_only.back().stack_is_cut = true;
    } else if (DumpedThread* thread = named->second; thread != nullptr) {
      thread->reported_deadlocked = true;
      if (thread->wait) continue;
      thread->wait = listed.wait;
      std::erase_if(thread->held, [&](const HeldLock& held) { return held.lock.id == listed.wait->lock.id; });
    }
  }

  for (DumpedThread& thread : dump.threads) {
    const auto reported = thread.wait ? by_lock.find(thread.wait->lock.id) : by_lock.end();
    if (reported == by_lock.end()) continue;
    // An object's monitor and the synchronizer that the object is are two locks.
    if ((thread.wait->kind == WaitKind::Park) != (reported->second->kind == WaitKind::Park)) continue;
    thread.wait->owner_name = reported->second->owner_name;
    const auto owner = by_name.find(thread.wait->owner_name);
    if (owner != by_name.end() && owner->second != nullptr) thread.wait->owner_id = owner->second->id;
  }
}

}  // namespace dumpsleuth::threads
