#include "analyzers/scene/activity.h"

#include <algorithm>
#include <array>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

// Waiting for work, wherever in the stack it shows: nothing above these is a task.
constexpr auto kAwaitsWork = std::to_array<Call>({
    {"ThreadPoolExecutor", "getTask"},
    {"ForkJoinPool", "awaitWork"},
    {"ForkJoinPool", "idleAwaitWork"},
    {"QueuedThreadPool", "idleJobPoll"},
    {"QueuedThreadPool$Runner", "idleJobPoll"},
    {"ReservedThreadExecutor$ReservedThread", "reservedWait"},
    {"ReservedThreadExecutor$ReservedThread", "waitForTask"},
    {"EnhancedQueueExecutor$PoolThreadNode", "park"},
    {"SingleThreadEventExecutor", "takeTask"},
    {"CoroutineScheduler$Worker", "park"},
    {"HashedWheelTimer$Worker", "waitForNextTick"},
    {"ExecuteThread", "waitForRequest"},
    {"MessageQueue", "nativePollOnce"},
    {"DefaultServerMonitor$ServerMonitorRunnable", "waitForNext"},
    {"DefaultServerMonitor$ServerMonitor", "waitForNext"},
});

// The same among the JDK's innermost frames.
constexpr auto kJdkAwaitsWork = std::to_array<Call>({
    {"ReferenceQueue", "remove"},
    {"Reference", "waitForReferencePendingList"},
    {"Reference", "tryHandlePending"},
    {"Reference$ReferenceHandler", "run"},
    {"SelectorImpl", "lockAndDoSelect"},
    {"Poller", "pollLoop"},
    {"Poller", "pollerLoop"},
    {"EPollPort$EventHandlerTask", "poll"},
    {"LinuxWatchService", "poll"},
    {"AbstractWatchService", ""},
    {"ServerSocket", "accept"},
    {"ServerSocketChannelImpl", "accept"},
    {"DatagramSocket", "receive"},
    {"VirtualThread", "takeVirtualThreadListToUnblock"},
    {"DelayScheduler", "loop"},
    {"EventQueue", "getNextEvent"},
    {"ThreadPoolExecutor", "awaitTermination"},
});

constexpr auto kNativeEventLoops = std::to_array<Call>({
    {"Native", "epollWait"},
    {"Native", "epollWait0"},
    {"Native", "keventWait"},
});

constexpr auto kRunsTask = std::to_array<Call>({
    {"ThreadPoolExecutor", "runWorker"},
    {"ThreadPoolExecutor$Worker", "runTask"},
    {"ForkJoinTask", "doExec"},
    {"QueuedThreadPool", "runJob"},
    {"EnhancedQueueExecutor", "safeRun"},
    {"ThreadPerTaskExecutor$TaskRunner", "run"},
    {"ExecuteThread", "execute"},
    {"CoyoteAdapter", "service"},
    {"HttpServlet", "service"},
});

constexpr auto kSuspends = std::to_array<Call>({
    {"Unsafe", "park"},
    {"LockSupport", "park"},
    {"LockSupport", "parkNanos"},
    {"LockSupport", "parkUntil"},
    {"java.lang.Object", "wait"},
    {"java.lang.Object", "wait0"},
    {"java.lang.Object", "waitImpl"},
});

constexpr auto kSocketCalls = std::to_array<Call>({
    {"SocketInputStream", ""},
    {"SocketOutputStream", ""},
    {"NioSocketImpl", ""},
    {"AbstractPlainSocketImpl", ""},
    {"SocketChannelImpl", ""},
    {"Socket", "connect"},
    {"", "lookupAllHostAddr"},
});

constexpr auto kSleeps = std::to_array<Call>({{"Thread", "sleep"}, {"Thread", "sleep0"}, {"Thread", "sleepNanos"}});

constexpr auto kTimedCalls = std::to_array<Call>({
    {"", "parkNanos"},
    {"", "parkUntil"},
    {"", "timedRead"},
    {"", "connect"},  // The operating system gives up by itself.
    {"", "lookupAllHostAddr"},
});

struct ClassOfWait {
  std::string_view prefix;
  Activity activity;
};

constexpr auto kClassesOfWaits = std::to_array<ClassOfWait>({
    {"AbstractQueuedSynchronizer$ConditionObject", Activity::AwaitingSignal},
    {"AbstractQueuedLongSynchronizer$ConditionObject", Activity::AwaitingSignal},
    {"ReentrantLock", Activity::Locking},
    {"ReentrantReadWriteLock", Activity::Locking},
    {"StampedLock", Activity::Locking},
    {"Semaphore", Activity::AcquiringPermit},
    {"FutureTask", Activity::AwaitingFuture},
    {"CompletableFuture", Activity::AwaitingFuture},
    {"ForkJoinTask", Activity::AwaitingFuture},
    {"ExecutorCompletionService", Activity::AwaitingFuture},
    {"CountDownLatch", Activity::AwaitingSignal},
});

bool takes_from_queue(const Frame& frame) {
  return (frame.class_name.ends_with("Queue") || frame.class_name.ends_with("Deque")) &&
         (frame.method.starts_with("take") || frame.method.starts_with("poll"));
}

std::optional<Activity> wait_in_class(std::string_view class_name) {
  const std::string_view name = simple_name(class_name);
  for (const ClassOfWait& wait : kClassesOfWaits) {
    if (name.starts_with(wait.prefix)) return wait.activity;
  }
  return std::nullopt;
}

Activity kind_of_suspension(Stack jdk_frames) {
  if (has_call(jdk_frames, {{"Thread", "join"}, {"VirtualThread", "joinNanos"}})) return Activity::Joining;
  if (has_call(jdk_frames, {{"ExecutorCompletionService", ""}})) return Activity::AwaitingFuture;
  for (const Frame& frame : jdk_frames) {
    // Beyond this the JDK is the caller of a task, not the means of waiting.
    if (frame.method == "run" || frame.method == "runWorker") break;
    if (const std::optional<Activity> wait = wait_in_class(frame.class_name)) return *wait;
  }
  return Activity::AwaitingSignal;
}

bool awaits_work(Stack stack, Stack jdk_frames) {
  if (find_call(jdk_frames, kJdkAwaitsWork) || matches_any(stack.front(), kNativeEventLoops)) return true;
  if (find_call(stack, kAwaitsWork)) return true;
  const bool is_all_jdk = jdk_frames.size() == stack.size();
  if (is_all_jdk && matches(stack.back(), {"TimerThread", "run"})) return find_call(stack, kSuspends).has_value();
  const bool reads_console =
      matches(stack.front(), {"FileInputStream", "readBytes"}) && has_call(jdk_frames, {{"BufferedInputStream", ""}});
  return reads_console && stack.back().method == "main" && stack.size() - jdk_frames.size() <= 3;
}

Activity activity_of(Stack stack, Stack jdk_frames, ThreadState state) {
  if (stack.empty()) return state == ThreadState::Blocked ? Activity::EnteringMonitor : Activity::Idle;
  if (state == ThreadState::Blocked) return Activity::EnteringMonitor;
  const bool is_suspended = find_call(jdk_frames, kSuspends).has_value();
  const Activity suspension = is_suspended ? kind_of_suspension(jdk_frames) : Activity::Running;
  if (awaits_work(stack, jdk_frames)) return Activity::Idle;
  if (suspension == Activity::Locking) return suspension;
  if (find_call(jdk_frames, kSocketCalls)) return Activity::Network;
  if (find_call(jdk_frames, kSleeps)) return Activity::Sleeping;
  return suspension;
}

}  // namespace

StackReading read_stack(Stack stack, ThreadState state) {
  const auto caller =
      std::find_if(stack.begin(), stack.end(), [](const Frame& frame) { return !is_jdk_class(frame.class_name); });
  const Stack jdk_frames(stack.begin(), caller);

  StackReading reading{.activity = activity_of(stack, jdk_frames, state),
                       .caller = static_cast<std::uint32_t>(jdk_frames.size())};
  if (reading.activity == Activity::Idle) return reading;
  reading.timed = state == ThreadState::TimedWaiting || reading.activity == Activity::Sleeping ||
                  (state != ThreadState::Blocked && find_call(jdk_frames, kTimedCalls));
  reading.runs_task = find_call(stack, kRunsTask).has_value();
  // A library's housekeeper sleeps between its rounds.
  if (reading.activity == Activity::Sleeping) reading.looks_idle = !reading.runs_task && !application_frame(stack);
  if (reading.activity == Activity::AwaitingSignal) {
    // Pools park their borrowers just as queues do, but several calls below the thread's entry point.
    const auto own_calls = std::count_if(caller, stack.end(), [](const Frame& frame) { return !may_be_hidden(frame); });
    const bool in_own_loop = !reading.runs_task && own_calls <= 3;
    reading.looks_idle = in_own_loop || std::any_of(jdk_frames.begin(), jdk_frames.end(), takes_from_queue);
  }
  return reading;
}

Activity activity_of_blocker(std::string_view class_name) {
  return wait_in_class(class_name).value_or(Activity::AwaitingSignal);
}

bool is_idle(const DumpedThread& thread) {
  if (thread.wait && thread.wait->kind == WaitKind::ClassInit) return false;
  return read_stack(thread.stack, thread.state).is_idle();
}

std::string_view describe(Activity activity) {
  // In the order of Activity.
  constexpr auto kPhrases = std::to_array<std::string_view>({
      "idle",
      "running",
      "sleeping",
      "waiting on a socket",
      "waiting for a monitor",
      "waiting for a lock",
      "waiting for a semaphore",
      "waiting for a future",
      "waiting for a thread to end",
      "waiting for a class to be initialised",
      "waiting for a signal",
  });
  return kPhrases.at(static_cast<std::size_t>(activity));
}

}  // namespace dumpsleuth
