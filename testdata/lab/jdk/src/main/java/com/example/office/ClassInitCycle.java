package com.example.office;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;

/** Two static initialisers that need each other, started by two threads. */
public final class ClassInitCycle {
  private static final CountDownLatch BOTH_STARTED = new CountDownLatch(2);

  private static final class Holidays {
    static final int COUNT;

    static {
      Lab.meet(BOTH_STARTED);
      COUNT = Regions.COUNT * 10;
    }
  }

  private static final class Regions {
    static final int COUNT;

    static {
      Lab.meet(BOTH_STARTED);
      COUNT = Holidays.COUNT / 10;
    }
  }

  private static int holidays() {
    return Holidays.COUNT;
  }

  private static int regions() {
    return Regions.COUNT;
  }

  /** Such a wait is RUNNABLE, and shows only as a top frame that stays. */
  private static void awaitTopFrame(Thread thread, String method) {
    Lab.awaitSteady(method, () -> {
      StackTraceElement[] stack = thread.getStackTrace();
      return stack.length > 0 && stack[0].getMethodName().equals(method);
    });
  }

  public static void main(String[] args) {
    Thread holidays = Lab.start("load-holidays", ClassInitCycle::holidays);
    Thread regions = Lab.start("load-regions", ClassInitCycle::regions);
    awaitTopFrame(holidays, "<clinit>");
    awaitTopFrame(regions, "<clinit>");
    Thread request = Lab.start("leave-request", ClassInitCycle::holidays);
    awaitTopFrame(request, "holidays");
    Truth truth = Truth.verdict("deadlock", "Two threads initialise two classes that need each other.")
        .lock("class initialization", "Holidays, Regions")
        .deadlocked(holidays, regions)
        .blocked(request);
    if (Lab.flag("unprovable")) {
      truth.unprovable();
    }
  }
}
