#include "analyzers/scene/activity.h"

#include <algorithm>
#include <array>

#include "analyzers/java/names.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

constexpr auto kSuspends = std::to_array<Call>({
    {"Unsafe", "park"},
    {"LockSupport", "park"},
    {"LockSupport", "parkNanos"},
    {"LockSupport", "parkUntil"},
    {"java.lang.Object", "wait"},
    {"java.lang.Object", "wait0"},
    {"java.lang.Object", "waitImpl"},
});

constexpr auto kAccepts = std::to_array<Call>({
    {"ServerSocket", "accept"},
    {"ServerSocket", "implAccept"},
    {"ServerSocketChannelImpl", "accept"},
    {"ServerSocketChannelImpl", "blockingAccept"},
    {"DatagramSocket", "receive"},
    {"DatagramChannelImpl", "receive"},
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

constexpr auto kPipeCalls = std::to_array<Call>({
    {"FileInputStream", "readBytes"},
    {"FileInputStream", "read0"},
    {"FileInputStream", "read"},
    {"FileOutputStream", "writeBytes"},
    {"FileOutputStream", "write"},
    {"SourceChannelImpl", "read"},
    {"SinkChannelImpl", "write"},
});

constexpr auto kSleeps = std::to_array<Call>({{"Thread", "sleep"}, {"Thread", "sleep0"}, {"Thread", "sleepNanos"}});

constexpr auto kTimedCalls = std::to_array<Call>({
    {"", "parkNanos"},
    {"", "parkUntil"},
    {"", "timedRead"},
    {"", "lookupAllHostAddr"},
    // The operating system gives up by itself. Further out, a `connect` includes a handshake, which it does not.
    {"NioSocketImpl", "connect"},
    {"AbstractPlainSocketImpl", "connect"},
    {"SocketChannelImpl", "connect"},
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
    {"CountDownLatch", Activity::AwaitingLatch},
    {"Phaser", Activity::AwaitingLatch},
});

std::optional<Activity> wait_in_class(std::string_view class_name) {
  const std::string_view name = simple_name(class_name);
  for (const ClassOfWait& wait : kClassesOfWaits) {
    if (name.starts_with(wait.prefix)) return wait.activity;
  }
  return std::nullopt;
}

// The JDK's frames that are the means of waiting. Beyond them it is the caller of a task.
Stack means_in(Stack jdk_frames) {
  return {jdk_frames.begin(), std::ranges::find_if(jdk_frames, [](const Frame& frame) {
            return frame.method == "run" || frame.method == "runWorker";
          })};
}

std::optional<Activity> use_of_queue(const Frame& frame) {
  const std::string_view type = frame.class_name;
  if (type.ends_with("PipedInputStream")) return frame.method == "read" ? Activity::Taking : Activity::Putting;
  if (!type.ends_with("Queue") && !type.ends_with("Deque")) return std::nullopt;
  if (starts_with_word(frame.method, {"take", "poll"})) return Activity::Taking;
  return starts_with_word(frame.method, {"put", "offer"}) ? std::optional(Activity::Putting) : std::nullopt;
}

// Nothing when the JDK's frames show only a bare park.
std::optional<Activity> suspension_in_jdk(Stack means) {
  if (has_call(means, {{"Thread", "join"}, {"VirtualThread", "joinNanos"}})) return Activity::Joining;
  if (has_call(means, {{"", "waitFor"}}) && has_class_with(means, "Process")) return Activity::Process;
  if (has_call(means, {{"", "awaitTermination"}})) return Activity::AwaitingExecutor;
  if (has_call(means, {{"ExecutorCompletionService", ""}})) return Activity::AwaitingFuture;
  std::optional<Activity> activity;
  for (const Frame& frame : means) {
    if (!activity) activity = wait_in_class(frame.class_name);
    if (activity && activity != Activity::AwaitingSignal) return activity;
    if (const std::optional<Activity> use = use_of_queue(frame)) return use;
    if (matches(frame, {"CyclicBarrier", ""})) return Activity::AwaitingLatch;
  }
  // A library's own synchronizer is a wait too, even when it has a timeout.
  const bool awaits_signal =
      has_call(means, {{"java.lang.Object", ""}}) || (!activity && has_class_with(means, ".AbstractQueued"));
  return awaits_signal ? Activity::AwaitingSignal : activity;
}

// A library's own future or queue parks or waits as anything else does, and only its names tell what for.
Activity signal_by_name(Stack callers) {
  constexpr std::size_t kMostFrames = 3;
  for (const Frame& frame : callers.first(std::min(callers.size(), kMostFrames))) {
    if (party_of(frame.class_name) != party_of(callers.front().class_name)) break;
    if (frame.method.starts_with("lambda$") || frame.method == "run") continue;
    if (hands_over(frame)) return Activity::Putting;
    if (awaits_result(frame)) return Activity::AwaitingFuture;
    if (listens(frame) || awaits_work(frame)) return Activity::Taking;
  }
  return Activity::AwaitingSignal;
}

// A loop that sleeps until something holds is waiting, not working.
bool sleeps_in_order_to_wait(Stack callers) {
  const auto caller = std::ranges::find_if_not(callers, only_sleeps);
  return caller != callers.end() && waits(*caller);
}

void read_suspension(Stack means, Stack callers, const Meanings& known, StackReading& reading) {
  const std::optional<Activity> in_jdk = suspension_in_jdk(means);
  const bool is_plain = !in_jdk || in_jdk == Activity::AwaitingSignal;
  if (!is_plain) {
    reading.activity = *in_jdk;
  } else if (known.has(Meaning::AwaitsResult) || known.has(Meaning::AwaitsUserInterface)) {
    reading.activity = Activity::AwaitingFuture;
  } else {
    reading.activity = known.has(Meaning::AwaitsRoom) ? Activity::Putting : signal_by_name(callers);
  }
  // A pause that can be cut short is a sleep all the same.
  if (reading.timed && !callers.empty() && only_sleeps(callers.front()) && !sleeps_in_order_to_wait(callers))
    reading.activity = Activity::Sleeping;
  // A bare park with a time is one more way to sleep.
  const bool is_bare = !in_jdk && reading.timed && !means.empty() && !has_class_with(means, "Synchronizer") &&
                       reading.activity == Activity::AwaitingSignal;
  if (is_bare && (callers.empty() || !waits(callers.front()))) reading.activity = Activity::Sleeping;
}

// Calls that go well do not pause before another try.
bool sleeps_between_tries(Stack callers) {
  constexpr std::size_t kMostFrames = 3;
  for (const Frame& frame : callers.first(std::min(callers.size(), kMostFrames))) {
    if (party_of(frame.class_name) != party_of(callers.front().class_name)) break;
    if (tries_again(frame)) return true;
    if (!only_sleeps(frame)) break;
  }
  return false;
}

Activity activity_at_rest(Stack stack) {
  const Frame& top = stack.front();
  if (matches(top, {"Continuation", "run"}) || matches(top, {"Continuation", "enterSpecial"}))
    return Activity::Carrying;
  // Most of the JDK's native methods compute.
  const bool computes = top.class_name.starts_with("java.lang.") || top.class_name.starts_with("java.util.") ||
                        top.class_name.starts_with("jdk.internal.") || top.class_name.starts_with("sun.misc.");
  return top.line == Frame::kNative && !computes ? Activity::Native : Activity::Running;
}

}  // namespace

void read_activity(Stack stack, ThreadState state, const Meanings& above_application, StackReading& reading) {
  if (state == ThreadState::Blocked || stack.empty()) {
    reading.activity = state == ThreadState::Blocked ? Activity::EnteringMonitor : Activity::None;
    return;
  }
  const Stack means = means_in(stack.first(reading.caller));
  const Stack callers = stack.subspan(reading.caller);
  const bool is_waiting = state == ThreadState::Waiting || state == ThreadState::TimedWaiting;
  const bool is_suspended = is_waiting || find_call(means, kSuspends);
  reading.timed = state == ThreadState::TimedWaiting || find_call(means, kTimedCalls);
  reading.writes = std::ranges::any_of(means, [](const Frame& frame) { return has_word(frame.method, {"write"}); });

  if (stack.front().class_name == "java.lang.Throwable") {
    reading.activity = Activity::Running;  // The call below has just failed.
  } else if (is_suspended && suspension_in_jdk(means) == Activity::Locking) {
    reading.activity = Activity::Locking;
  } else if (find_call(means, kAccepts)) {
    reading.activity = Activity::Accepting;
  } else if (has_call(means, {{"SelectorImpl", "lockAndDoSelect"}}) && stack.front().line == Frame::kNative) {
    reading.activity = Activity::Selecting;
  } else if (find_call(means, kSocketCalls)) {
    reading.activity = Activity::Network;
  } else if (find_call(means, kSleeps)) {
    reading.timed = true;
    reading.retries = sleeps_between_tries(callers);
    reading.polls = reading.retries || sleeps_in_order_to_wait(callers);
    reading.activity = reading.polls ? Activity::AwaitingSignal : Activity::Sleeping;
    if (has_call(means, {{"", "waitFor"}})) reading.activity = Activity::Process;
  } else if (is_suspended) {
    read_suspension(means, callers, above_application, reading);
  } else {
    reading.activity = matches_any(stack.front(), kPipeCalls) ? Activity::Pipe : activity_at_rest(stack);
  }
  reading.polls = reading.polls || above_application.has(Meaning::Polls);
  if (above_application.has(Meaning::HasNoDeadline)) reading.timed = false;
}

Activity activity_of_blocker(std::string_view class_name) {
  return wait_in_class(class_name).value_or(Activity::AwaitingSignal);
}

}  // namespace dumpsleuth
