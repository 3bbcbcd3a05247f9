#include "parsers/threads/dialects/javacore_locks.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "parsers/threads/java_text.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

// The section names a thread by the address of the JVM's record of it.
using Address = std::uint64_t;

// `"name" (0x1)`, `"name" (J9VMThread:0x1)` or `"name" (TID:0x2, sys_thread_t:0x1)`.
Address thread_address(std::string_view text) {
  text.remove_prefix(text.rfind('"') + 1);
  if (!skip_past(text, "J9VMThread:") && !skip_past(text, "sys_thread_t:")) skip_past(text, "(");
  return hex_at(text).value_or(0);
}

class LocksSection {
 public:
  explicit LocksSection(OpenDump& open) : storage_(open.storage()), dump_(open.dump()) {}

  void read(Lines lines, std::uint32_t end) {
    auto thread = dump_.threads.begin();
    while (lines.advance() && lines.number() <= end) {
      std::string_view text = lines.text();
      const std::string_view tag = take_word(text);
      if (tag.size() > 3 && tag.substr(1, 2) == "LK") read_line(tag.substr(3), trim(text), lines.number());
      if (thread == dump_.threads.end() || thread->line != lines.number()) continue;
      // Java 5 goes by the TID, and earlier releases by the sys_thread_t.
      threads_[hex_at(after(text, "(TID:")).value_or(0)] = &*thread;
      threads_[thread_address(text)] = &*thread++;
    }
    threads_.erase(0);
  }

  void apply() {
    for (const Monitor& monitor : monitors_) apply_monitor(monitor);
    std::set<Address> deadlocked;
    for (const Link& link : links_) {
      if (link.lock.id == 0 || !deadlocked.insert(link.waiter).second) continue;
      DumpedThread* thread = thread_at(link.waiter);
      if (thread == nullptr)
        thread = &dump_.reported_only.emplace_back(DumpedThread{.name = link.name, .stack_is_cut = true});
      thread->reported_deadlocked = true;
      if (!thread->wait) set_wait(*thread, {.lock = link.lock, .owner_name = link.owner_name, .line = link.line});
    }
    if (!deadlocked.empty()) dump_.jvm_reported_deadlocked = static_cast<int>(deadlocked.size());
  }

 private:
  struct Monitor {
    LockRef lock;
    Address owner = 0;
    std::uint64_t owner_number = 0;  // Instead of an address, up to Java 1.4.
    std::vector<Address> waiters;
    std::uint32_t line = 0;
  };
  // One step of a cycle in the deadlock report.
  struct Link {
    Address waiter = 0;
    std::string_view name;
    LockRef lock;
    std::string_view owner_name;
    std::uint32_t line = 0;
  };

  void read_line(std::string_view tag, std::string_view text, std::uint32_t line) {
    if (tag == "MONINUSE" || tag == "REGMON") is_in_monitor_ = false;
    if (tag == "MONOBJECT") {
      Monitor& monitor = monitors_.emplace_back(Monitor{.lock = parse_lock(text, storage_), .line = line});
      if (contains(text, "\"")) monitor.owner = thread_address(text);
      monitor.owner_number = hex_at(after(text, "thread ident ")).value_or(0);
      is_in_monitor_ = true;
    } else if ((tag == "WAITER" || tag == "WAITNOTIFY") && is_in_monitor_) {
      monitors_.back().waiters.push_back(thread_address(text));
    } else if (tag == "FLATMON") {
      numbered_[hex_at(after(text, "ident ")).value_or(0)] = thread_address(text);
    } else if (tag == "DEADLOCKTHR") {
      const Address address = thread_address(text);
      skip(text, "Thread ");
      const std::string_view name = take_quoted(text).value_or("");
      if (!links_.empty() && links_.back().lock.id != 0) links_.back().owner_name = name;
      links_.push_back({.waiter = address, .name = name, .line = line});
    } else if (tag == "DEADLOCKOBJ" && !links_.empty()) {
      links_.back().lock = parse_lock(text, storage_);
    }
  }

  DumpedThread* thread_at(Address address) const {
    const auto found = threads_.find(address);
    return found == threads_.end() ? nullptr : found->second;
  }

  static void set_wait(DumpedThread& thread, LockWait wait) {
    const std::string_view method = thread.stack.empty() ? "" : thread.stack.front().method;
    const bool is_notified = method.starts_with("wait") || wait.owner_name.empty();
    wait.kind = method == "park" ? WaitKind::Park : is_notified ? WaitKind::ObjectWait : WaitKind::MonitorEntry;
    if (wait.kind == WaitKind::MonitorEntry) thread.state = ThreadState::Blocked;
    if (thread.state == ThreadState::Unknown) thread.state = ThreadState::Waiting;
    thread.wait = wait;
  }

  // Java 1.4 lists the threads that want to enter a monitor as waiting to be notified, so the stack decides.
  void apply_monitor(const Monitor& monitor) {
    if (monitor.lock.id == 0) return;
    DumpedThread* owner = thread_at(monitor.owner_number != 0 ? numbered_[monitor.owner_number] : monitor.owner);
    const auto is_this = [&monitor](const HeldLock& held) { return held.lock.id == monitor.lock.id; };
    if (owner != nullptr && std::ranges::none_of(owner->held, is_this)) {
      owner->held.push_back({.lock = monitor.lock, .line = monitor.line});
      dump_.shows_monitors = true;
    }
    for (const Address address : monitor.waiters) {
      DumpedThread* waiter = thread_at(address);
      if (waiter == nullptr || waiter == owner || waiter->wait || waiter->stack.empty()) continue;
      set_wait(*waiter,
               {.lock = monitor.lock, .owner_name = owner != nullptr ? owner->name : "", .line = monitor.line});
    }
  }

  DumpStorage& storage_;
  ThreadDump& dump_;
  std::vector<Monitor> monitors_;
  std::vector<Link> links_;
  std::unordered_map<std::uint64_t, Address> numbered_;
  std::unordered_map<Address, DumpedThread*> threads_;
  bool is_in_monitor_ = false;  // And not in one of the JVM's own.
};

}  // namespace

void apply_javacore_locks(OpenDump& dump) {
  LocksSection section(dump);
  section.read(dump.first_line(),
               dump.dump().threads.empty() ? dump.lines().number() : dump.dump().threads.back().line);
  section.apply();
}

}  // namespace dumpsleuth::threads
