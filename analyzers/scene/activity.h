#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "analyzers/java/per_stack.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// What a thread is doing, by the look of its stack.
enum class Activity : std::uint8_t {
  Idle,  // Waits for work: an empty queue, a selector, a JVM service.
  Running,
  Sleeping,
  Network,  // Connects to, reads from or writes to a socket.
  EnteringMonitor,
  Locking,  // A ReentrantLock, read-write lock or StampedLock.
  AcquiringPermit,
  AwaitingFuture,
  Joining,
  AwaitingClass,
  AwaitingSignal,  // Object.wait, a Condition, a latch, a queue: whoever will signal is not recorded anywhere.
};

struct StackReading {
  Activity activity = Activity::Running;
  bool timed = false;        // The wait in progress has a deadline.
  bool runs_task = false;    // The stack shows a worker of an executor or server in the middle of a task.
  bool looks_idle = false;   // It awaits a signal as consumers do: on a queue, or in the thread's own main loop.
  std::uint32_t caller = 0;  // The innermost frame outside the JDK; the stack's size if there is none.

  bool is_idle() const { return activity == Activity::Idle || looks_idle; }
};

StackReading read_stack(Stack stack, ThreadState state);

// The same, once for each stack and state.
class StackReader {
 public:
  const StackReading& read(Stack stack, ThreadState state) {
    return by_state_.at(static_cast<std::size_t>(state)).get(stack, [&](Stack) { return read_stack(stack, state); });
  }

 private:
  std::array<PerStack<StackReading>, static_cast<std::size_t>(ThreadState::Terminated) + 1> by_state_;
};

// What a thread is doing that is parked on an object of this class.
Activity activity_of_blocker(std::string_view class_name);

// Whether the thread only waits for work.
bool is_idle(const DumpedThread& thread);

// "sleeping", "waiting on a socket", ...
std::string_view describe(Activity activity);

}  // namespace dumpsleuth
