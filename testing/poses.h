#pragma once

#include <optional>
#include <string_view>

#include "parsers/threads/thread_dump.h"

// The tops and the feet of stacks, for testing/staged_jvm.h. "juc." is short for "java.util.concurrent.".
namespace dumpsleuth::testing {

// What a thread does at the top of its stack. In `frames`, $ is the awaited object.
struct Pose {
  ThreadState state = ThreadState::Runnable;
  std::string_view frames;
  std::optional<WaitKind> wait;
  std::string_view awaited_class;
  std::string_view usual_label;  // Of the awaited object. Otherwise each thread has its own.
};

inline constexpr std::string_view kMonitorClass = "java.lang.Object";
inline constexpr std::string_view kLockClass = "juc.locks.ReentrantLock$NonfairSync";
inline constexpr std::string_view kConditionClass = "juc.locks.AbstractQueuedSynchronizer$ConditionObject";
inline constexpr std::string_view kReadWriteClass = "juc.locks.ReentrantReadWriteLock$NonfairSync";

// Below Unsafe.park and LockSupport.park.
constexpr Pose parked(std::string_view frames, std::string_view awaited_class, std::string_view usual_label = "") {
  return {ThreadState::Waiting, frames, WaitKind::Park, awaited_class, usual_label};
}

inline constexpr Pose kRuns{};
inline constexpr Pose kSleeps{ThreadState::TimedWaiting, "java.lang.Thread.sleep:native"};
inline constexpr Pose kReadsSocket{.frames = "sun.nio.ch.Net.poll:native sun.nio.ch.NioSocketImpl.implRead"};
inline constexpr Pose kReadsWithTimeout{.frames = "sun.nio.ch.Net.poll:native sun.nio.ch.NioSocketImpl.timedRead"};
inline constexpr Pose kWritesSocket{.frames = "sun.nio.ch.Net.poll:native sun.nio.ch.NioSocketImpl.implWrite"};
inline constexpr Pose kAccepts{.frames = "sun.nio.ch.Net.accept:native java.net.ServerSocket.accept"};
inline constexpr Pose kSelects{.frames = "sun.nio.ch.EPoll.wait:native sun.nio.ch.SelectorImpl.lockAndDoSelect"};
inline constexpr Pose kReadsPipe{.frames = "java.io.FileInputStream.readBytes:native"};
inline constexpr Pose kWritesPipe{.frames = "java.io.FileOutputStream.writeBytes:native"};
inline constexpr Pose kCarries{.frames = "jdk.internal.vm.Continuation.run java.lang.VirtualThread.runContinuation"};

inline constexpr Pose kEntersMonitor{ThreadState::Blocked, "", WaitKind::MonitorEntry, kMonitorClass};
inline constexpr Pose kAwaitsNotify{ThreadState::Waiting, "java.lang.Object.wait:native($)", WaitKind::ObjectWait,
                                    kMonitorClass};
inline constexpr Pose kJoins{ThreadState::Waiting, "java.lang.Object.wait:native java.lang.Thread.join($)",
                             WaitKind::ObjectWait, "java.lang.Thread"};
constexpr Pose awaits_class(std::string_view name) { return {ThreadState::Runnable, "", WaitKind::ClassInit, name}; }

inline constexpr Pose kLocks = parked("juc.locks.ReentrantLock.lock", kLockClass);
inline constexpr Pose kLocksToRead = parked("juc.locks.ReentrantReadWriteLock$ReadLock.lock", kReadWriteClass);
inline constexpr Pose kLocksToWrite = parked("juc.locks.ReentrantReadWriteLock$WriteLock.lock", kReadWriteClass);
inline constexpr Pose kAcquires = parked("juc.Semaphore.acquire", "juc.Semaphore$NonfairSync");
inline constexpr Pose kAwaitsLatch = parked("juc.CountDownLatch.await", "juc.CountDownLatch$Sync");
inline constexpr Pose kGetsTask = parked("juc.FutureTask.get", "juc.FutureTask");
inline constexpr Pose kJoinsStage = parked("juc.CompletableFuture.join($)", "juc.CompletableFuture");
inline constexpr Pose kAwaitsCondition =
    parked("juc.locks.AbstractQueuedSynchronizer$ConditionObject.await", kConditionClass);
inline constexpr Pose kTakes = parked("juc.LinkedBlockingQueue.take", kConditionClass);
inline constexpr Pose kPuts = parked("juc.LinkedBlockingQueue.put", kConditionClass);
inline constexpr Pose kAwaitsChild = parked("java.lang.ProcessImpl.waitFor", kConditionClass);
inline constexpr Pose kAwaitsTermination = parked("juc.ThreadPoolExecutor.awaitTermination(executor)", kConditionClass);
inline constexpr Pose kAwaitsTask =
    parked("juc.LinkedBlockingQueue.take juc.ThreadPoolExecutor.getTask", kConditionClass);
inline constexpr Pose kAwaitsDueTask =
    parked("juc.ScheduledThreadPoolExecutor$DelayedWorkQueue.take juc.ThreadPoolExecutor.getTask", kConditionClass);
inline constexpr Pose kBorrows = parked(
    "org.apache.commons.pool2.impl.LinkedBlockingDeque.takeFirst "
    "org.apache.commons.pool2.impl.GenericObjectPool.borrowObject",
    kConditionClass, "pool-not-empty");

inline constexpr std::string_view kOwnThread = "java.lang.Thread.run";
inline constexpr std::string_view kInMain = "shop.App.main:5";
inline constexpr std::string_view kInExecutor = "juc.ThreadPoolExecutor.runWorker java.lang.Thread.run";
inline constexpr std::string_view kInFutureTask =
    "juc.FutureTask.run juc.ThreadPoolExecutor.runWorker java.lang.Thread.run";
inline constexpr std::string_view kInRequest =
    "org.apache.catalina.connector.CoyoteAdapter.service juc.ThreadPoolExecutor.runWorker java.lang.Thread.run";
inline constexpr std::string_view kInUserInterface = "java.awt.EventDispatchThread.run";
// Of a library that the catalogue lacks.
inline constexpr std::string_view kInEventLoop = "org.wire.EventLoop.run java.lang.Thread.run";

}  // namespace dumpsleuth::testing
