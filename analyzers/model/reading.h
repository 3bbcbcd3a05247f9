#pragma once

#include <cstdint>
#include <string_view>

namespace dumpsleuth {

struct Library;
struct PoolLibrary;

// What the top of a stack does.
enum class Activity : std::uint8_t {
  None,  // It has no Java frames.
  Running,
  Native,
  Sleeping,
  Carrying,  // It runs a virtual thread.

  // Waits for something outside the JVM.
  Accepting,
  Selecting,
  Network,
  Pipe,  // Or a file, or the console: a stack does not tell them apart.
  Process,

  // Waits for something that has an owner.
  EnteringMonitor,
  Locking,
  AwaitingClass,

  // Waits for something that records no owner.
  AcquiringPermit,
  AwaitingFuture,
  AwaitingLatch,  // Or a barrier or a phaser.
  Joining,
  AwaitingExecutor,
  Taking,
  Putting,
  AwaitingSignal,  // Object.wait, a Condition, or a bare park.
};

// Why a thread has its disposition.
enum class Reason : std::uint8_t {
  // Between tasks.
  NoJavaCode,
  KnownLoop,
  OwnLoop,
  ReadsMessages,
  KeepsAlive,
  TakesTurns,
  Carrier,

  // In a task.
  InRequest,
  InCallback,
  InTask,

  // Neither is shown.
  UnclearShape,
  UnlistedVirtualThread,
  StateNotShown,
};

enum class Disposition : std::uint8_t { Idle, Working, Waiting, Outside, Spinning, Unknown };

// The fixed words of the JSON report.
std::string_view to_string(Disposition disposition);
std::string_view to_string(Reason reason);

// A thread that much else depends on, so that it must never wait.
enum class Loop : std::uint8_t { None, Events, UserInterface };

// What one stack shows.
struct StackReading {
  Activity activity = Activity::Running;
  Reason reason = Reason::InTask;
  Loop loop = Loop::None;
  bool timed = false;                  // The wait in progress has a deadline.
  bool polls = false;                  // It wakes by itself to look again, so using CPU is no sign of a new call.
  bool retries = false;                // It polls by pausing between the tries of one call, which have all failed.
  bool writes = false;                 // To its socket or pipe.
  bool runs_task = false;              // It is a worker of an executor or a server, in the middle of a task.
  bool is_periodic = false;            // The task is one that a scheduler repeats.
  bool is_main = false;                // The stack starts in a main method.
  bool in_transaction = false;         // Of a database.
  bool in_database = false;            // It waits for a database's answer to a statement.
  bool in_driver = false;              // Of a database, whatever it does there.
  bool is_exiting = false;             // It runs the shutdown hooks, or waits to.
  bool awaits_user_interface = false;  // It has handed that thread a task.
  std::uint32_t caller = 0;            // The innermost frame outside the JDK; the stack's size if there is none.
  const PoolLibrary* borrows_from = nullptr;  // It waits for a loan.
  const Library* server = nullptr;            // Whose request it serves.

  bool is_idle() const { return reason <= Reason::Carrier; }
  bool is_in_task() const { return !is_idle() && reason <= Reason::InTask; }
  bool is_outside() const { return activity >= Activity::Accepting && activity <= Activity::Process; }
  bool is_in_native_library() const { return activity == Activity::Native && caller == 0; }
  bool awaits_owner() const { return activity >= Activity::EnteringMonitor && activity <= Activity::AwaitingClass; }
  bool is_suspended() const { return activity >= Activity::AcquiringPermit; }
  bool awaits_result() const { return activity >= Activity::AwaitingFuture && activity <= Activity::AwaitingExecutor; }
  bool is_at_work() const { return !is_idle() && activity >= Activity::Running && activity <= Activity::Sleeping; }

  // As far as one look tells.
  Disposition disposition() const;
};

}  // namespace dumpsleuth
