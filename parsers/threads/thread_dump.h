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

// A Java thread.
struct DumpedThread {
  std::string_view name;                  // As in the file: may be empty, repeated or not UTF-8.
  std::optional<std::int64_t> id;         // Thread.getId(), where the dialect shows it.
  std::uint64_t vm_address = 0;           // HotSpot's tid=0x..., which is Thread.eetop.
  std::optional<std::int64_t> native_id;  // The operating system's number for the thread (nid).
  ThreadState state = ThreadState::Unknown;
  bool daemon = false;
  bool is_virtual = false;
  std::optional<std::int64_t> carried_id;  // On a carrier: the virtual thread that is mounted.
  std::optional<double> cpu_ms;
  std::optional<double> age_seconds;
  std::optional<std::int64_t> blocked_count;  // ThreadInfo's counts of the times that it blocked and waited.
  std::optional<std::int64_t> waited_count;
  bool reported_deadlocked = false;  // The dump's own deadlock report or marker names it. It may be behind the cycle.
  // The tool that printed it says that it has not moved: a watchdog, a profiler's list of frozen threads.
  bool reported_stuck = false;
  std::optional<double> stuck_seconds;  // For at least so long, where the tool says.
  std::uint32_t reported_waiters = 0;   // The threads that it blocks, where the tool counts them but lists none.
  Stack stack;
  bool stack_is_cut = false;  // Outer frames are, or may be, missing.
  // The JDK's frames that park it, or that wait or sleep, were filtered out. `wait` still says which it does.
  bool lacks_inner_frames = false;
  std::optional<LockWait> wait;
  // Each lock once. Never a monitor that the thread released in Object.wait, still waits for, or that was eliminated.
  std::vector<HeldLock> held;
  std::uint32_t line = 0;  // Of the header, from 1; 0 in JSON.
};

// One of the JVM's native threads: a collector's worker, "VM Thread".
struct VmThread {
  std::string_view name;
  std::optional<std::int64_t> native_id;
  std::optional<double> cpu_ms;
  std::optional<double> age_seconds;
};

// A generation of the heap, the whole heap, or the space for classes. Sizes are in bytes.
struct MemoryArea {
  enum class Kind : std::uint8_t { Heap, Young, Old, Classes };

  Kind kind = Kind::Heap;
  std::string name;  // As printed: "PSYoungGen", "garbage-first heap", "Metaspace".
  std::uint64_t used = 0;
  std::uint64_t total = 0;           // Committed now.
  std::optional<std::uint64_t> max;  // What it can grow to. Never known for Metaspace.
};

// What a dump itself says of memory: a javacore's header, or the "Heap" section that follows kill -3.
struct DumpedMemory {
  std::string error;              // "java.lang.OutOfMemoryError" if that caused the dump; else empty.
  std::string message;            // The error's: "Java heap space".
  std::string current_thread;     // The name of the thread that threw it.
  std::vector<MemoryArea> areas;  // Either one of kind Heap or the generations, and perhaps Classes.
  std::uint32_t line = 0;
};

struct ThreadDump {
  std::string file;
  std::string source;   // In a log that mixes several processes, the prefix of this one's lines; else empty.
  std::string dialect;  // "hotspot", "jcmd-json", ...
  std::string jvm;      // The VM's description of itself; empty when unknown.
  std::string time;     // As printed; empty when unknown.
  std::optional<double> epoch_seconds;  // `time`, read as UTC when it has no zone.
  std::optional<std::int64_t> pid;
  std::uint32_t line = 0;

  bool lock_ids_are_addresses = false;
  bool shows_monitors = false;       // Monitors held and awaited are listed.
  bool shows_synchronizers = false;  // Ownable synchronizers held are listed (jstack -l).
  bool shows_daemons = false;        // Otherwise no thread's `daemon` is set, whatever it is.
  bool is_snapshot = true;           // All threads were stopped at one instant (not so in Thread.dump_to_file).
  bool is_selection = false;         // Lists some threads by design: hot threads, a pasted stack.
  bool is_cut = false;               // The file ends, or the next dump starts, in the middle of this one.

  std::vector<DumpedThread> threads;
  // Virtual threads that appear only inside their carrier's entry, which the JVM does not count as threads.
  std::vector<DumpedThread> mounted;
  // Threads that the JVM's deadlock report names and `threads` does not (jstack -F prints no names): a name and a wait.
  std::vector<DumpedThread> reported_only;
  std::vector<VmThread> vm_threads;
  std::optional<DumpedMemory> memory;
  std::optional<int> jvm_reported_deadlocked;  // Nothing in dialects that have no deadlock report.
  std::uint32_t unread_lines = 0;              // Lines inside the dump that could not be read.
  std::uint32_t first_unread_line = 0;
  // Those of the unread lines that look like a thread, a frame, a state or a lock, as against a log's other output.
  std::uint32_t lost_lines = 0;
  std::uint32_t first_lost_line = 0;  // 0 in JSON.

  std::shared_ptr<const void> storage;  // Keeps the views and stacks alive.
};

}  // namespace dumpsleuth
