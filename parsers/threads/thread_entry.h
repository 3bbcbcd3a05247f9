#pragma once

#include <cstdint>
#include <vector>

#include "parsers/threads/thread_dump.h"

namespace dumpsleuth::threads {

// How the innermost frames have paused a thread.
enum class Pause : std::uint8_t { None, ObjectWait, Park, Sleep };

// Where lines that name locks are a list of those held, under a heading.
enum class LockList : std::uint8_t { None, Monitors, Synchronizers };

// A thread as it was printed: its locks may repeat, contradict each other or be mislabelled.
struct ThreadEntry {
  DumpedThread thread;
  ThreadState implied_state = ThreadState::Unknown;  // Used when neither a state line nor the stack gives one.
  bool is_java = true;                               // HotSpot's header alone does not always tell.
  bool is_mounted = false;                           // A virtual thread inside its carrier's entry.
  bool in_object_wait = false;                       // By the OS thread's state, which class initialisation sets too.
  bool lists_awaited_as_held = false;  // The last monitor of a blocked thread's innermost frame is not yet its own.
  bool waiting_may_be_timed = false;   // The tool says WAITING for both.
  Pause stated_pause = Pause::None;    // HotSpot's remark after the state: "(parking)".
  LockList lock_list = LockList::None;
  bool is_interrupted = false;  // By other output, so frames that follow may be anyone's.

  bool takes_frames() const { return lock_list == LockList::None && !is_interrupted; }

  LockWait& wait(std::uint32_t line) {
    if (!thread.wait) thread.wait = LockWait{.line = line};
    return *thread.wait;
  }
};

// The thread with its state, wait and held locks made exact, as far as its own entry allows.
DumpedThread settle(ThreadEntry entry);

// Settles what needs the whole dump: which of its "locked" monitors a thread is in fact waiting for, where its entry
// does not say. Also leaves each held lock listed once.
void settle_monitors(std::vector<DumpedThread>& threads);

// For a form of which nothing is known but what it shows: marks the stacks that it may have cut at a fixed depth, and
// tells from the locks that it lists whether it shows them and saw all threads at one instant.
void judge_unknown_form(ThreadDump& dump);

// Whether a thread's stack can end with this frame. Not every such frame is recognised.
bool starts_a_thread(const Frame& frame);

}  // namespace dumpsleuth::threads
