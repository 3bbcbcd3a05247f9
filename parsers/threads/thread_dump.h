#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/frame.h"

namespace dumpsleuth {

enum class ThreadState : std::uint8_t { Unknown, New, Runnable, Blocked, Waiting, TimedWaiting, Terminated };

// The constant of java.lang.Thread.State, or "UNKNOWN".
std::string_view to_string(ThreadState state);

struct LockRef {
  std::uint64_t id = 0;         // An address or an identity hash (see ThreadDump); 0 when the dump gives none.
  std::string_view class_name;  // Dotted. For a Class object's monitor, "java.lang.Class for a.B".
};

struct HeldLock {
  LockRef lock;
  bool is_monitor = true;  // Otherwise an ownable synchronizer.
  int frame = -1;          // The frame that entered the monitor, where known.
  std::uint32_t line = 0;
};

enum class WaitKind : std::uint8_t {
  MonitorEntry,  // Includes re-entry after Object.wait.
  ObjectWait,
  Park,
  ClassInit,  // `lock.class_name` is the class being initialised; empty before the JVM named it (JDK 8).
};

struct LockWait {
  WaitKind kind = WaitKind::Park;
  LockRef lock;
  // The owner, where the waiter's entry or the JVM's deadlock report names one.
  std::optional<std::int64_t> owner_id;
  std::string_view owner_name;
  std::uint32_t line = 0;
};

// A Java thread. The JVM's native threads (GC workers, "VM Thread") are not listed.
struct DumpedThread {
  std::string_view name;           // As in the file: may be empty, repeated or not UTF-8.
  std::optional<std::int64_t> id;  // Thread.getId(), where the dialect shows it.
  std::uint64_t vm_address = 0;    // HotSpot's tid=0x..., which is Thread.eetop.
  ThreadState state = ThreadState::Unknown;
  bool daemon = false;
  bool is_virtual = false;
  std::optional<std::int64_t> carried_id;  // On a carrier: the virtual thread that is mounted.
  std::optional<double> cpu_ms;
  std::optional<double> age_seconds;
  Stack stack;
  bool stack_is_cut = false;  // Outer frames are, or may be, missing.
  std::optional<LockWait> wait;
  // Each lock once. Never a monitor that the thread released in Object.wait, still waits for, or that was eliminated.
  std::vector<HeldLock> held;
  std::uint32_t line = 0;  // Of the header, from 1; 0 in JSON.
};

struct ThreadDump {
  std::string file;
  std::string dialect;                  // "hotspot", "jcmd-json", ...
  std::string jvm;                      // The VM's description of itself; empty when unknown.
  std::string time;                     // As printed; empty when unknown.
  std::optional<double> epoch_seconds;  // `time`, read as UTC when it has no zone.
  std::optional<std::int64_t> pid;
  std::uint32_t line = 0;

  bool lock_ids_are_addresses = false;
  bool shows_monitors = false;       // Monitors held and awaited are listed.
  bool shows_synchronizers = false;  // Ownable synchronizers held are listed (jstack -l).
  bool is_snapshot = true;           // All threads were stopped at one instant (not so in Thread.dump_to_file).
  bool is_selection = false;         // Lists some threads by design: hot threads, a pasted stack.
  bool is_cut = false;               // The file ends, or the next dump starts, in the middle of this one.

  std::vector<DumpedThread> threads;
  // Virtual threads that appear only inside their carrier's entry, which the JVM does not count as threads.
  std::vector<DumpedThread> mounted;
  // Threads that the JVM's deadlock report names and `threads` does not (jstack -F prints no names): a name and a wait.
  std::vector<DumpedThread> reported_only;
  std::optional<int> jvm_reported_deadlocked;  // Nothing in dialects that have no deadlock report.
  std::uint32_t unread_lines = 0;              // Lines inside the dump that could not be read.
  std::uint32_t first_unread_line = 0;

  std::shared_ptr<const void> storage;  // Keeps the views and stacks alive.
};

}  // namespace dumpsleuth
