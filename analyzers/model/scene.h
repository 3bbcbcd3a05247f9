#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzers/java/object.h"
#include "analyzers/model/report.h"
#include "analyzers/scene/activity.h"

namespace dumpsleuth {

// How a virtual thread stands with its scheduler.
enum class Mounting : std::uint8_t { Unknown, Mounted, Suspended, WantsCarrier };

// A thread's wait on a socket.
struct SocketWait {
  enum class Limit : std::uint8_t { Unknown, None, Timeout, OwnCommand };  // OwnCommand: BLPOP and its like.
  Limit limit = Limit::Unknown;
  std::optional<std::string> peer;
  ObjectId socket = 0;
};

// One thread, with all that the thread dumps and the heap say of it.
struct Thread {
  std::string name;  // Without secrets.
  std::optional<std::int64_t> id;
  ThreadState state = ThreadState::Unknown;
  Stack stack;  // The heap's, when the thread moved on between the captures.
  StackReading reading;
  std::optional<Frame> place;   // The application's innermost frame, or else the innermost outside the JDK.
  bool in_application = false;  // Whether `place` is the application's.

  const ThreadDump* dump = nullptr;  // Where `dumped` is from.
  const DumpedThread* dumped = nullptr;
  bool moved = false;  // The heap shows it elsewhere, so what `dumped` says of locks is no proof.

  JavaObject object;
  const HeapThread* roots = nullptr;  // Null when the heap shows no locals for it.
  JavaObject blocker;                 // Thread.parkBlocker.
  SocketWait socket;

  bool is_virtual = false;
  bool is_carrier = false;
  Mounting mounting = Mounting::Unknown;

  bool seen_twice = false;              // Another capture shows it at the same place.
  bool progressing = false;             // Another thread dump shows it elsewhere, or with less CPU used.
  std::optional<double> still_seconds;  // For how long the thread dumps show it at this place.

  Activity activity() const { return reading.activity; }
  bool is_idle() const { return reading.is_idle(); }
  // The stack from the innermost frame outside the JDK.
  Stack callers() const { return stack.subspan(reading.caller); }
  // What the thread dump says it waits for, unless that is out of date.
  const LockWait* dumped_wait() const { return dumped != nullptr && !moved && dumped->wait ? &*dumped->wait : nullptr; }
};

// The JVM at one moment: the heap's if there is a heap, else that of one thread dump.
struct Scene {
  const ThreadDump* dump = nullptr;
  // What is read through `heap` goes into heap.json. `sieve` is the same heap, for sifting through many objects; read
  // what turns out to matter again through `heap`. Both are null without a heap.
  const Heap* heap = nullptr;
  const Heap* sieve = nullptr;

  std::vector<Thread> threads;
  std::unordered_map<ObjectId, ThreadIndex> thread_by_object;

  // Whether no platform thread can be missing from the heap, or from the thread dump.
  bool heap_is_whole() const {
    return heap != nullptr && heap->source().threads_complete && heap->source().losses.empty();
  }
  bool shows_every_thread() const {
    return heap_is_whole() || (dump != nullptr && !dump->is_selection && !dump->is_cut);
  }
  // Whether a holder that is not seen may be in a part of a file that was lost.
  bool is_damaged() const {
    return (heap != nullptr && !heap->source().losses.empty()) || (dump != nullptr && dump->is_cut);
  }

  JavaObject object(ObjectId id) const { return {*heap, id}; }
  std::optional<ThreadIndex> thread_of(const JavaObject& thread) const;
  // The objects in the thread's frames `first` to `last`, innermost first, and those of unknown frames.
  std::vector<JavaObject> locals(const Thread& thread, std::size_t first, std::size_t last) const;
  // The thread's entry in its dump, or else its object.
  Citation cite(ThreadIndex thread) const;
  // Their names in short: "worker-*".
  std::string names_of(std::span<const ThreadIndex> indexes) const;
  // The command or query that would supply what the heap lacks, or a heap when there is none.
  std::string how_to_get(Need need) const;
};

inline constexpr std::string_view kTakeThreadDump = "jstack -l PID > jstack.txt";
inline constexpr std::string_view kTakeThreadDumps = "for n in 1 2 3; do jstack -l PID > jstack-$n.txt; sleep 20; done";
inline constexpr std::string_view kListVirtualThreads = "jcmd PID Thread.dump_to_file -format=json $PWD/threads.json";
inline constexpr std::string_view kTakeHeapDump = "jmap -dump:format=b,file=heap.hprof PID";

}  // namespace dumpsleuth
