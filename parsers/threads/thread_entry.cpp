#include "parsers/threads/thread_entry.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include <utility>

namespace dumpsleuth::threads {
namespace {

bool is_object_wait(const Frame& frame) {
  // Debuggers leave the package out.
  return frame.method.starts_with("wait") && (frame.class_name == "java.lang.Object" || frame.class_name == "Object");
}

bool is_parking_code(const Frame& frame) {
  const std::string_view name = frame.class_name;
  return name.ends_with(".misc.Unsafe") || name == "java.util.concurrent.locks.LockSupport" ||
         name == "java.lang.VirtualThread" || name == "jdk.internal.vm.Continuation" ||
         name == "jdk.internal.misc.VirtualThreads" || name.starts_with("java.lang.System$");
}

Pause pause_of(Stack stack) {
  if (stack.empty()) return Pause::None;
  if (is_object_wait(stack[0])) return Pause::ObjectWait;
  if (stack[0].class_name == "java.lang.Thread" && stack[0].method.starts_with("sleep")) return Pause::Sleep;
  for (const Frame& frame : stack) {
    if (!is_parking_code(frame)) break;
    if (frame.method.starts_with("park")) return Pause::Park;
  }
  return Pause::None;
}

bool parks_with_deadline(Stack stack) {
  for (const Frame& frame : stack) {
    if (!is_parking_code(frame)) break;
    if (frame.method == "parkNanos" || frame.method == "parkUntil") return true;
  }
  return false;
}

// wait() and join() show as two frames, because each calls its overload with a timeout of zero. A stack does not show
// the argument of a direct wait(long), which therefore counts as timed: that can hide a hang but never invent one.
bool waits_with_deadline(Stack stack) {
  const auto outside = std::find_if_not(stack.begin(), stack.end(), is_object_wait);
  if (std::count_if(stack.begin(), outside, [](const Frame& frame) { return frame.method == "wait"; }) > 1) {
    return false;
  }
  const auto is_join = [](const Frame& frame) {
    return frame.method == "join" && frame.class_name == "java.lang.Thread";
  };
  return std::find_if_not(outside, stack.end(), is_join) - outside != 2;
}

ThreadState derived_state(const ThreadEntry& entry, Pause pause) {
  using enum ThreadState;
  if (entry.implied_state == Blocked) return Blocked;
  switch (pause) {
    case Pause::Sleep:
      return TimedWaiting;
    case Pause::Park:
      return parks_with_deadline(entry.thread.stack) ? TimedWaiting : Waiting;
    case Pause::ObjectWait:
      return waits_with_deadline(entry.thread.stack) ? TimedWaiting : Waiting;
    case Pause::None:
      break;
  }
  // JDK 1.4 prints "waiting to lock" under native methods that have the lock, so its header has the last word.
  const DumpedThread& thread = entry.thread;
  const bool enters_monitor = thread.wait && thread.wait->kind == WaitKind::MonitorEntry && thread.vm_address == 0;
  return enters_monitor ? Blocked : entry.implied_state;
}

// Tools word a wait as they please ("waiting on" a park blocker, "parking" in Object.wait), so the stack decides.
WaitKind true_kind(const DumpedThread& thread, Pause pause) {
  if (thread.wait->kind == WaitKind::ClassInit) return WaitKind::ClassInit;
  if (thread.state == ThreadState::Blocked) return WaitKind::MonitorEntry;
  if (pause == Pause::Park) return WaitKind::Park;
  if (pause == Pause::ObjectWait || pause == Pause::Sleep) return WaitKind::ObjectWait;
  return thread.wait->kind;
}

void release_awaited_monitor(DumpedThread& thread) {
  const LockWait& wait = *thread.wait;
  std::erase_if(thread.held, [&wait](const HeldLock& held) {
    // A thread can park on an object whose monitor it has, but cannot have entered that in the frame of park itself.
    const bool is_kept = wait.kind == WaitKind::Park && held.frame > 0;
    return held.is_monitor && held.lock.id == wait.lock.id && !is_kept;
  });
}

void await_monitor(DumpedThread& thread, const HeldLock& monitor) {
  LockWait wait = thread.wait.value_or(LockWait{});
  wait.kind = thread.state == ThreadState::Blocked ? WaitKind::MonitorEntry : WaitKind::ObjectWait;
  wait.lock = monitor.lock;
  wait.line = monitor.line;
  thread.wait = wait;
  release_awaited_monitor(thread);
}

bool names_no_lock(const DumpedThread& thread) { return !thread.wait || thread.wait->lock.id == 0; }

bool is_in_object_wait(const DumpedThread& thread) {
  if (thread.lacks_inner_frames) return thread.wait && thread.wait->kind == WaitKind::ObjectWait;
  return pause_of(thread.stack) == Pause::ObjectWait;
}

// Some viewers and scripts hide the JDK's frames. HotSpot's state line still says how the thread is paused.
void note_filtered_frames(ThreadEntry& entry) {
  DumpedThread& thread = entry.thread;
  const bool waits = thread.state == ThreadState::Waiting || thread.state == ThreadState::TimedWaiting;
  if (!waits || thread.stack.empty() || entry.stated_pause == Pause::None) return;
  thread.lacks_inner_frames = true;
  if (entry.stated_pause == Pause::Sleep) return;
  entry.wait(thread.line).kind = entry.stated_pause == Pause::Park ? WaitKind::Park : WaitKind::ObjectWait;
}

// Whether one of the monitors that the thread lists as locked may be the one that it waits for.
bool is_in_doubt(const DumpedThread& thread) {
  if (thread.held.empty() || !names_no_lock(thread)) return false;
  return thread.state == ThreadState::Blocked || is_in_object_wait(thread);
}

// A monitor has one owner, so one that another thread has too is the awaited one. Failing that, Object.wait was called
// on the innermost.
void resolve_doubt(DumpedThread& thread, const std::unordered_set<std::uint64_t>& surely_held) {
  const bool in_wait = is_in_object_wait(thread);
  auto awaited = std::ranges::find_if(thread.held, [&](const HeldLock& held) {
    return held.is_monitor && (in_wait || held.frame == 0) && surely_held.contains(held.lock.id);
  });
  if (awaited == thread.held.end() && in_wait) awaited = std::ranges::find_if(thread.held, &HeldLock::is_monitor);
  if (awaited != thread.held.end()) await_monitor(thread, HeldLock(*awaited));
}

// Of a monitor's re-entries the outermost stays, since leaving that frame is what releases it.
void drop_reentries(std::vector<HeldLock>& held) {
  if (held.size() < 2) return;
  const auto identity = [](const HeldLock& lock) {
    return std::tuple(lock.is_monitor, lock.lock.id, lock.lock.class_name);
  };
  std::ranges::sort(held, {}, [&](const HeldLock& lock) { return std::pair(identity(lock), -lock.frame); });
  const auto same = [&](const HeldLock& a, const HeldLock& b) { return identity(a) == identity(b); };
  held.erase(std::unique(held.begin(), held.end(), same), held.end());
  std::ranges::sort(held, {},
                    [](const HeldLock& lock) { return std::tuple(!lock.is_monitor, lock.frame, lock.lock.id); });
}

}  // namespace

DumpedThread settle(ThreadEntry entry) {
  DumpedThread& thread = entry.thread;
  const Pause pause = pause_of(thread.stack);
  const bool is_vague = entry.waiting_may_be_timed && thread.state == ThreadState::Waiting && pause != Pause::None;
  if (thread.state == ThreadState::Unknown || is_vague) thread.state = derived_state(entry, pause);
  if (!thread.stack.empty() && thread.stack.back().class_name.starts_with("java.lang.VirtualThread")) {
    thread.is_virtual = thread.is_virtual || thread.stack.back().method == "run";
  }

  if (pause == Pause::None) note_filtered_frames(entry);
  if (thread.name.starts_with("[STUCK] ")) thread.reported_stuck = true;  // WebLogic renames such a thread.

  for (HeldLock& held : thread.held) {
    if (std::cmp_greater_equal(held.frame, thread.stack.size())) held.frame = -1;  // JSON can give any depth.
  }

  if (thread.wait) {
    thread.wait->kind = true_kind(thread, pause);
    if (thread.wait->lock.id != 0) release_awaited_monitor(thread);
    // Android's sleep waits on a private monitor. A runnable thread is past its wait, whatever its lock line says.
    const bool is_woken = thread.state == ThreadState::Runnable &&
                          (thread.wait->kind == WaitKind::Park || thread.wait->kind == WaitKind::MonitorEntry);
    if (pause == Pause::Sleep || is_woken) thread.wait.reset();
  } else if (entry.in_object_wait && thread.state == ThreadState::Runnable && pause == Pause::None &&
             !thread.stack.empty()) {
    thread.wait = LockWait{.kind = WaitKind::ClassInit, .line = thread.line};
  } else if (entry.lists_awaited_as_held && thread.state == ThreadState::Blocked) {
    const auto last =
        std::find_if(thread.held.rbegin(), thread.held.rend(), [](const HeldLock& held) { return held.frame == 0; });
    if (last != thread.held.rend()) await_monitor(thread, HeldLock(*last));
  }
  return std::move(thread);
}

void settle_monitors(std::vector<DumpedThread>& threads) {
  if (std::ranges::any_of(threads, is_in_doubt)) {
    std::unordered_set<std::uint64_t> surely_held;
    for (const DumpedThread& thread : threads) {
      if (is_in_doubt(thread)) continue;
      for (const HeldLock& held : thread.held) {
        if (held.is_monitor && held.lock.id != 0) surely_held.insert(held.lock.id);
      }
    }
    for (DumpedThread& thread : threads) {
      if (is_in_doubt(thread)) resolve_doubt(thread, surely_held);
    }
  }
  for (DumpedThread& thread : threads) drop_reentries(thread.held);
}

void judge_unknown_form(ThreadDump& dump) {
  constexpr std::size_t kLeastLimit = 5;
  std::size_t deepest = kLeastLimit;
  for (const DumpedThread& thread : dump.threads) {
    deepest = std::max(deepest, thread.stack.size());
    for (const HeldLock& held : thread.held) (held.is_monitor ? dump.shows_monitors : dump.shows_synchronizers) = true;
  }
  for (DumpedThread& thread : dump.threads) {
    if (thread.stack.size() == deepest && !starts_a_thread(thread.stack.back())) thread.stack_is_cut = true;
  }
  // ThreadMXBean gives the locks that are held only to those who ask for all their threads in one call.
  dump.is_snapshot = dump.shows_monitors || dump.shows_synchronizers;
}

bool starts_a_thread(const Frame& frame) {
  const bool is_thread_class = frame.class_name.ends_with("Thread") || frame.class_name.ends_with("$ReferenceHandler");
  return frame.method == "main" || (frame.method == "run" && is_thread_class);
}

}  // namespace dumpsleuth::threads
