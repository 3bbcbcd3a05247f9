#pragma once

#include <optional>
#include <string>

#include "analyzers/java/frame_ref.h"
#include "analyzers/java/object.h"
#include "analyzers/model/reading.h"
#include "parsers/process/process_sample.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

using ThreadIndex = std::uint32_t;  // In Scene::threads.

// A wait that has not moved for this long is a hang. A little under 30 s, as clocks are printed in whole seconds.
inline constexpr double kHungSeconds = 28;

// How a virtual thread stands with its scheduler.
enum class Mounting : std::uint8_t { Unknown, Mounted, Suspended, WantsCarrier };

// A thread's wait on a socket.
struct SocketWait {
  enum class Limit : std::uint8_t {
    Unknown,
    None,
    Timeout,
    QueryTimeout,  // It only asks the server to cancel, so it ends nothing if the server is silent.
    OwnCommand,    // BLPOP and its like.
  };
  Limit limit = Limit::Unknown;
  std::optional<std::string> peer;
  ObjectId socket = 0;
};

// What the other thread dumps say of a thread's present call.
enum class Motion : std::uint8_t {
  Unseen,   // No other dump shows the thread.
  Arrived,  // It was elsewhere before.
  Moves,    // It left later, or it was at this place in another call.
  Recurs,   // It was at this place, and it cannot be told whether in this call.
  Stays,    // It was at this place, and nothing about it has changed.
  Still,    // It was in this very call.
  Burns,    // It has been running in this task all along.
};

struct History {
  Motion motion = Motion::Unseen;
  bool is_passing = false;              // Threads get through this call.
  bool is_active = false;               // It used CPU or moved between the dumps, if only between its rests.
  bool was_busy = false;                // Some dump shows it in a task.
  bool is_new = false;                  // The first dump does not have it.
  bool seen_twice = false;              // Another capture, a heap included, shows it at the same place.
  bool is_in_short_call = false;        // It burns, and every dump shows it in one call that has little to compute.
  bool is_in_one_library_call = false;  // The same, in a library that is called from the same lines.
  double seconds = 0;                   // For which it has stayed, been still or burnt; 0 when the clocks do not say.
  std::optional<double> seconds_here;   // Three dumps or more all show it at this place, in whichever call.
  std::optional<double> cpu_share;      // Of one core.
  FrameRef loop_frame;                  // When it burns: the innermost frame of the application that every dump shows.

  bool lasts() const { return motion == Motion::Stays || motion == Motion::Still; }
  bool has_lasted(double least_seconds) const { return lasts() && seconds >= least_seconds; }
  bool has_moved() const { return motion == Motion::Arrived || motion == Motion::Moves; }
};

// One thread, with all that the evidence says of it.
struct Thread {
  static constexpr std::uint32_t kNoFamily = UINT32_MAX;

  std::string name;  // Without secrets.
  std::optional<std::int64_t> id;
  ThreadState state = ThreadState::Unknown;
  Stack stack;  // The heap's, when the thread moved on between the captures.
  StackReading reading;
  FrameRef place;  // The application's innermost frame, or else the innermost outside the JDK.

  const ThreadDump* dump = nullptr;  // Where `dumped` is from.
  const DumpedThread* dumped = nullptr;
  History history;
  const BlockedOn* blocked_on = nullptr;  // From a sample of the process.

  JavaObject object;
  const HeapThread* roots = nullptr;  // Null when the heap shows no locals for it.
  JavaObject blocker;                 // Thread.parkBlocker.
  ObjectId scheduler = 0;             // Of a virtual thread.
  SocketWait socket;

  // The small members stand together, since there may be 100,000 threads.
  std::optional<bool> is_daemon;
  bool is_virtual = false;
  bool is_carrier = false;
  Mounting mounting = Mounting::Unknown;
  Disposition disposition = Disposition::Unknown;
  bool in_application = false;       // Whether `place` is the application's.
  bool moved = false;                // The heap shows it elsewhere, so what `dumped` says of locks is no proof.
  std::uint32_t family = kNoFamily;  // In Scene::families.

  Activity activity() const { return reading.activity; }
  bool is_idle() const { return reading.is_idle(); }
  // Whether it runs or sleeps in a task, or waits in a call that threads are seen to get through.
  bool gets_on() const { return disposition == Disposition::Working || (!is_idle() && history.is_passing); }
  // It has left a wait that no timeout ends, and is in the same again.
  bool gets_served() const { return history.motion == Motion::Moves && !reading.timed; }
  // Whether it has used so little CPU since it started, some time ago, that this must be its first call.
  bool has_waited_all_its_life(double least_seconds = 8) const {
    constexpr double kFirstCallMs = 2;
    return dumped != nullptr && !moved && !history.has_moved() && dumped->age_seconds >= least_seconds &&
           dumped->cpu_ms > 0.0 && dumped->cpu_ms <= kFirstCallMs;
  }
  // Of one core, since it started. Nothing when the dump does not say, or the thread is too young for it to tell.
  std::optional<double> share_of_life(double least_seconds) const {
    if (dumped == nullptr || moved || !dumped->cpu_ms || !(dumped->age_seconds > least_seconds)) return std::nullopt;
    return *dumped->cpu_ms / 1000 / *dumped->age_seconds;
  }
  // The stack from the innermost frame outside the JDK.
  Stack callers() const { return stack.subspan(reading.caller); }
  // The JDK's frames above those.
  Stack jdk_frames() const { return stack.first(reading.caller); }
  // What the thread dump says it waits for, unless that is out of date.
  const LockWait* dumped_wait() const { return dumped != nullptr && !moved && dumped->wait ? &*dumped->wait : nullptr; }
};

}  // namespace dumpsleuth
