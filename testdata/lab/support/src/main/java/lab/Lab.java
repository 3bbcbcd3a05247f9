package lab;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Settings, threads and waiting: what a scenario needs to reach one state every time. */
public final class Lab {
  /** The password of every server. It must reach no report. */
  public static final String SECRET = "hunter2-canary";

  public static final String LOOPBACK = "127.0.0.1";

  /** A timeout that outlasts any capture. */
  public static final int LONG_MILLIS = 600_000;

  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(90);
  private static final int POLL_MILLIS = 10;
  private static final int STEADY_POLLS = 5;

  /** A thread's body. An exception from it fails the scenario. */
  public interface Work {
    void run() throws Exception;
  }

  private Lab() {}

  public static String setting(String name) {
    String value = System.getProperty("lab." + name);
    if (value == null) {
      throw new IllegalArgumentException("the scenario does not set " + name);
    }
    return value;
  }

  public static int number(String name) {
    return Integer.parseInt(setting(name));
  }

  public static String setting(String name, String fallback) {
    return System.getProperty("lab." + name, fallback);
  }

  public static int number(String name, int fallback) {
    return Integer.getInteger("lab." + name, fallback);
  }

  public static boolean flag(String name) {
    return Boolean.getBoolean("lab." + name);
  }

  public static int[] numbers(String name) {
    return Arrays.stream(setting(name).split(",")).mapToInt(Integer::parseInt).toArray();
  }

  public static Runnable task(Work work) {
    return () -> {
      try {
        work.run();
      } catch (Exception failure) {
        abort(failure);
      }
    };
  }

  public static Thread start(String name, Work work) {
    Thread thread = new Thread(task(work), name);
    thread.start();
    return thread;
  }

  /** Starts prefix-1 to prefix-count. */
  public static Thread[] start(String prefix, int count, Work work) {
    return start(named(prefix, new ArrayList<>()), count, work);
  }

  public static Thread[] start(ThreadFactory factory, int count, Work work) {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = factory.newThread(task(work));
      threads[i].start();
    }
    return threads;
  }

  /** A factory of threads named prefix-1, prefix-2 and so on, which adds each to {@code made}. */
  public static ThreadFactory named(String prefix, List<Thread> made) {
    AtomicInteger count = new AtomicInteger();
    return body -> {
      Thread thread = new Thread(body, prefix + "-" + count.incrementAndGet());
      synchronized (made) {
        made.add(thread);
      }
      return thread;
    };
  }

  /** A factory of virtual threads, made by reflection so that its callers still compile on JDK 8. */
  public static ThreadFactory virtual(String prefix) throws ReflectiveOperationException {
    Class<?> type = Class.forName("java.lang.Thread$Builder");
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    type.getMethod("name", String.class, long.class).invoke(builder, prefix + "-", 1L);
    return (ThreadFactory) type.getMethod("factory").invoke(builder);
  }

  /**
   * Waits until the latch's whole party has arrived. It sleeps rather than parks, so that {@link
   * #awaitParked} does not take the meeting for the hang.
   */
  public static void meet(CountDownLatch party) {
    party.countDown();
    await("the other threads", () -> party.getCount() == 0);
  }

  /** Stands for slow work that does end. */
  public static void workSlowly() {
    sleep(LONG_MILLIS);
  }

  public static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        abort(new IllegalStateException("gave up waiting for " + what));
      }
      sleep(POLL_MILLIS);
    }
  }

  /** Waits until the condition has held for several looks in a row. */
  public static void awaitSteady(String what, BooleanSupplier condition) {
    int[] streak = {0};
    await(what, () -> (streak[0] = condition.getAsBoolean() ? streak[0] + 1 : 0) == STEADY_POLLS);
  }

  /** Waits until each thread is parked, sleeping or blocked on a monitor. */
  public static void awaitParked(Thread... threads) {
    awaitSteady("threads to park", () -> Arrays.stream(threads).allMatch(Lab::isParked));
  }

  /** Waits until each thread is inside a method, for waits that show as RUNNABLE such as a read. */
  public static void awaitInside(String method, Thread... threads) {
    awaitSteady(method, () -> Arrays.stream(threads).allMatch(thread -> isInside(method, thread)));
  }

  static boolean isParked(Thread thread) {
    Thread.State state = thread.getState();
    if (state == Thread.State.TIMED_WAITING) {
      return !isInside("lab.Lab.await", thread);
    }
    return state == Thread.State.WAITING || state == Thread.State.BLOCKED;
  }

  private static boolean isInside(String method, Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).endsWith(method));
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException failure) {
      abort(failure);
    }
  }

  static void abort(Throwable failure) {
    failure.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
