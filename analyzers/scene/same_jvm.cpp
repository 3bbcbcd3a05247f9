#include "analyzers/scene/same_jvm.h"

#include <algorithm>
#include <unordered_map>

#include "analyzers/java/object.h"
#include "analyzers/privacy/thread_names.h"

namespace dumpsleuth {
namespace {

// Only the stem is the same in every capture: heap.json has no more, a task renames its thread, and JDK 8 cuts a long
// name. Beyond ASCII, a thread dump has the platform's encoding and a heap Unicode, so such names say nothing.
std::size_t hash_of_name(std::string_view name) {
  const std::string stem = thread_name_stem(name);
  const bool is_ascii = std::none_of(stem.begin(), stem.end(), [](unsigned char c) { return c > 0x7F; });
  return stem.empty() || !is_ascii ? 0 : std::hash<std::string>{}(stem);
}

struct Votes {
  int agree = 0;
  int differ = 0;

  template <typename T>
  void compare(T a, T b) {
    if (a != 0 && b != 0) ++(a == b ? agree : differ);
  }
};

// A monitor, or a ReentrantLock in `lock()`: only its owner can end the wait.
bool waits_for_ever(const DumpedThread& thread) {
  if (!thread.wait) return false;
  if (thread.wait->kind == WaitKind::MonitorEntry) return thread.state == ThreadState::Blocked;
  const auto is_plain_lock = [](const Frame& frame) {
    return frame.method == "lock" && frame.class_name == "java.util.concurrent.locks.ReentrantLock";
  };
  return thread.wait->kind == WaitKind::Park && thread.state == ThreadState::Waiting &&
         std::any_of(thread.stack.begin(), thread.stack.end(), is_plain_lock);
}

// By index in `dump.threads`.
std::vector<bool> deadlocked_threads(const ThreadDump& dump) {
  const std::size_t nobody = dump.threads.size();
  std::vector<std::size_t> waiters;
  std::unordered_map<std::uint64_t, std::size_t> by_lock;
  std::unordered_map<std::int64_t, std::size_t> by_id;
  for (std::size_t index = 0; index < dump.threads.size() && dump.is_snapshot; ++index) {
    const DumpedThread& thread = dump.threads[index];
    if (!waits_for_ever(thread)) continue;
    waiters.push_back(index);
    if (thread.id) by_id.emplace(*thread.id, index);
    for (const HeldLock& held : thread.held) by_lock.emplace(held.lock.id, index);
  }
  by_lock.erase(0);
  const auto owner_awaited_by = [&](std::size_t waiter) {
    const LockWait& wait = *dump.threads[waiter].wait;
    const auto find = [&](const auto& map, auto key) { return map.contains(key) ? map.at(key) : nobody; };
    const std::size_t owner = wait.owner_id ? find(by_id, *wait.owner_id) : find(by_lock, wait.lock.id);
    return owner == waiter ? nobody : owner;
  };
  std::vector<bool> in_cycle(dump.threads.size());
  std::vector<std::size_t> walked_from(dump.threads.size(), nobody);
  for (const std::size_t start : waiters) {
    std::size_t at = start;
    for (; at != nobody && walked_from[at] == nobody; at = owner_awaited_by(at)) walked_from[at] = start;
    for (; at != nobody && walked_from[at] == start && !in_cycle[at]; at = owner_awaited_by(at)) in_cycle[at] = true;
  }
  return in_cycle;
}

void sort_by_id(JvmIdentity& identity) {
  std::stable_sort(identity.threads.begin(), identity.threads.end(),
                   [](const ThreadIdentity& a, const ThreadIdentity& b) { return a.id < b.id; });
}

const ThreadIdentity* thread_with_id(const JvmIdentity& identity, std::int64_t id) {
  const auto found = std::partition_point(identity.threads.begin(), identity.threads.end(),
                                          [&](const ThreadIdentity& thread) { return thread.id < id; });
  return found != identity.threads.end() && found->id == id ? &*found : nullptr;
}

bool is_behind(const ThreadOdometer& a, const ThreadOdometer& b) {
  const auto is_less = [](auto first, auto second, auto margin) {
    return first && second && *first + margin < *second;
  };
  // Tools round differently, and a dump reads its threads one after another.
  constexpr double kRoundingMs = 20;
  constexpr double kRoundingSeconds = 0.015;
  return is_less(a.age_seconds, b.age_seconds, kRoundingSeconds) || is_less(a.cpu_ms, b.cpu_ms, kRoundingMs) ||
         is_less(a.blocked_count, b.blocked_count, 0) || is_less(a.waited_count, b.waited_count, 0);
}

bool is_not_yet_in(const ThreadIdentity& thread, const ThreadIdentity& deadlocked) {
  return (thread.state != ThreadState::Unknown && thread.state != deadlocked.state) ||
         (thread.awaited_hash != 0 && thread.awaited_hash != deadlocked.awaited_hash &&
          thread.state != ThreadState::Blocked);
}

}  // namespace

JvmIdentity identity_of(const ThreadDump& dump) {
  JvmIdentity identity{.pid = dump.pid,
                       .lists_every_thread = !dump.is_selection && !dump.is_cut && dump.lost_lines == 0};
  const std::vector<bool> deadlocked = deadlocked_threads(dump);
  for (std::size_t index = 0; index < dump.threads.size(); ++index) {
    const DumpedThread& thread = dump.threads[index];
    if (thread.is_virtual) continue;
    // A list of hot threads gives the CPU time of an interval.
    const std::optional<double> cpu_ms = dump.is_selection ? std::nullopt : thread.cpu_ms;
    const std::string_view awaited = thread.wait ? thread.wait->lock.class_name : "";
    identity.threads.push_back({.name_hash = hash_of_name(thread.name),
                                .id = thread.id,
                                .vm_address = thread.vm_address,
                                .odometer = {thread.age_seconds, cpu_ms, thread.blocked_count, thread.waited_count},
                                .state = thread.state,
                                .awaited_hash = awaited.empty() ? 0 : std::hash<std::string_view>{}(awaited),
                                .is_deadlocked = deadlocked[index],
                                .has_frames = !thread.stack.empty()});
    identity.lists_every_thread = identity.lists_every_thread && thread.id;
  }
  sort_by_id(identity);
  return identity;
}

JvmIdentity identity_of(const Heap& heap) {
  JvmIdentity identity;
  for (const HeapThread& roots : heap.threads()) {
    // The stack mostly shows a virtual thread, which spares a look at each of very many.
    if (!roots.stack.empty() && roots.stack.back().class_name == "jdk.internal.vm.Continuation") continue;
    const JavaObject thread(heap, roots.object);
    if (thread.class_name() == "java.lang.VirtualThread") continue;
    identity.threads.push_back({hash_of_name(thread["name"].text(TextKind::ThreadName).value_or("")),
                                thread["tid"].integer(),
                                static_cast<std::uint64_t>(thread["eetop"].integer().value_or(0))});
  }
  sort_by_id(identity);
  return identity;
}

Kinship compare_jvms(const JvmIdentity& a, const JvmIdentity& b) {
  if (a.pid && b.pid && a.pid != b.pid) return Kinship::Different;

  std::unordered_map<std::int64_t, const ThreadIdentity*> by_id;
  std::unordered_map<std::size_t, const ThreadIdentity*> by_name;
  for (const ThreadIdentity& thread : b.threads) {
    if (thread.id) by_id.emplace(*thread.id, &thread);
    if (thread.name_hash != 0) by_name.emplace(thread.name_hash, &thread);
  }
  Votes addresses;
  Votes names;
  Votes ids;
  for (const ThreadIdentity& thread : a.threads) {
    const auto same_id = thread.id ? by_id.find(*thread.id) : by_id.end();
    const auto same_name = by_name.find(thread.name_hash);
    if (same_id != by_id.end()) {
      addresses.compare(thread.vm_address, same_id->second->vm_address);
      names.compare(thread.name_hash, same_id->second->name_hash);
    } else if (same_name != by_name.end() && !(thread.id && same_name->second->id)) {
      addresses.compare(thread.vm_address, same_name->second->vm_address);
    }
    if (same_name != by_name.end()) ids.compare(thread.id.value_or(0), same_name->second->id.value_or(0));
  }

  // A thread keeps its native address for life, and address-space randomisation gives each run others.
  if (addresses.agree + addresses.differ > 0) {
    return addresses.agree > addresses.differ ? Kinship::Same : Kinship::Different;
  }
  // Threads can be renamed, and names reused; but in one JVM not most of them, and not both at once.
  const bool renumbered = names.differ >= 2 && ids.differ >= 2 && names.differ * 4 > names.agree;
  const bool has_no_order = was_taken_before(a, b) && was_taken_before(b, a);
  return renumbered || names.differ > names.agree || has_no_order ? Kinship::Different : Kinship::Unknown;
}

bool was_taken_before(const JvmIdentity& a, const JvmIdentity& b) {
  return std::any_of(b.threads.begin(), b.threads.end(), [&](const ThreadIdentity& later) {
    if (!later.id) return false;
    const ThreadIdentity* earlier = thread_with_id(a, *later.id);
    if (earlier == nullptr) return later.is_deadlocked && a.lists_every_thread;
    return is_behind(earlier->odometer, later.odometer) || (later.is_deadlocked && is_not_yet_in(*earlier, later));
  });
}

bool seems_taken_before(const JvmIdentity& a, const JvmIdentity& b) {
  if (!b.lists_every_thread || b.threads.empty()) return false;
  // Not every dialect lists the JVM's own threads, which have no frames.
  return std::any_of(a.threads.begin(), a.threads.end(), [&](const ThreadIdentity& thread) {
    return thread.has_frames && thread.id && thread.id < b.threads.back().id &&
           thread_with_id(b, *thread.id) == nullptr;
  });
}

}  // namespace dumpsleuth
