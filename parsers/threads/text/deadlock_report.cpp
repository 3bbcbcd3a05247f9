#include "parsers/threads/text/deadlock_report.h"

#include <set>
#include <unordered_map>

#include "parsers/threads/dump_list.h"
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

// The JVM cuts each line of the report at 2,000 bytes, and a name may have several lines.
std::string_view name_key(std::string_view name) {
  constexpr std::size_t kSurelyPrinted = 1'900;
  return trim(before(name.substr(0, kSurelyPrinted), "\n"));
}

// A name that is cut has no closing quote.
std::string_view reported_name(std::string_view text) {
  if (!skip(text, "\"")) return {};
  if (text.ends_with("\":")) text.remove_suffix(1);
  if (text.ends_with('"')) text.remove_suffix(1);
  return text;
}

}  // namespace

bool DeadlockReport::starts_at(std::string_view line) {
  return line.starts_with("Found one Java-level deadlock") || line.starts_with("FOUND A JAVA LEVEL DEADLOCK");
}

bool DeadlockReport::read_line(std::string_view line, std::uint32_t number, DumpStorage& storage) {
  if (starts_at(line)) {
    if (!has_started()) first_line_ = number;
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
  const bool is_in_name = !listed_.empty() && !listed_.back().wait;
  if (line.starts_with('"') && !is_in_name) {
    listed_.push_back({.name = reported_name(line), .reported_deadlocked = true, .line = number});
    return true;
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
  thread.wait->owner_name = reported_name(line);
  return true;
}

void DeadlockReport::apply_to(ThreadDump& dump) const {
  if (has_started() && listed_.empty()) count_lost_line(dump, first_line_);
  if (listed_.empty()) return;
  std::unordered_map<std::string_view, DumpedThread*> by_name;  // Null for a name that several threads have.
  for (DumpedThread& thread : dump.threads) {
    const auto [known, is_new] = by_name.try_emplace(name_key(thread.name), &thread);
    if (!is_new) known->second = nullptr;
  }

  std::unordered_map<std::uint64_t, const LockWait*> by_lock;
  std::set<std::pair<std::string_view, std::uint64_t>> namesakes;  // Told apart by what they wait for.
  for (const DumpedThread& listed : listed_) {
    const std::uint64_t lock = listed.wait ? listed.wait->lock.id : 0;
    if (lock != 0) by_lock[lock] = &*listed.wait;
    const auto named = by_name.find(name_key(listed.name));
    if (named == by_name.end()) {
      dump.reported_only.push_back(listed);
      dump.reported_only.back().stack_is_cut = true;
    } else if (DumpedThread* thread = named->second; thread == nullptr) {
      namesakes.emplace(named->first, lock);
    } else {
      thread->reported_deadlocked = true;
      if (thread->wait ? thread->wait->lock.id != 0 : lock == 0) continue;
      thread->wait = listed.wait;
      std::erase_if(thread->held, [lock](const HeldLock& held) { return held.lock.id == lock; });
    }
  }

  for (DumpedThread& thread : dump.threads) {
    const auto reported = thread.wait ? by_lock.find(thread.wait->lock.id) : by_lock.end();
    if (reported == by_lock.end()) continue;
    // An object's monitor and the synchronizer that the object is are two locks.
    if ((thread.wait->kind == WaitKind::Park) != (reported->second->kind == WaitKind::Park)) continue;
    if (namesakes.contains({name_key(thread.name), reported->first})) thread.reported_deadlocked = true;
    thread.wait->owner_name = reported->second->owner_name;
    const auto owner = by_name.find(name_key(thread.wait->owner_name));
    if (owner == by_name.end() || owner->second == nullptr) continue;
    thread.wait->owner_name = owner->second->name;
    thread.wait->owner_id = owner->second->id;
  }
}

}  // namespace dumpsleuth::threads
