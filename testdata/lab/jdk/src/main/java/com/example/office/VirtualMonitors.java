package com.example.office;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;

/** A virtual and a platform thread take two monitors in opposite orders. jstack shows only half of it. */
public final class VirtualMonitors {
  private static final CountDownLatch BOTH_HOLD = new CountDownLatch(2);

  private static void move(Object from, Object to) {
    synchronized (from) {
      Lab.meet(BOTH_HOLD);
      synchronized (to) {
        to.notifyAll();
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Object inbox = new StringBuilder();
    Object archive = new StringBuilder();
    Thread filer = Lab.start(Lab.virtual("filer"), 1, () -> move(inbox, archive))[0];
    Thread restorer = Lab.start("restorer", () -> move(archive, inbox));
    Lab.awaitSteady(
        "both blocked", () -> filer.getState() == Thread.State.BLOCKED && restorer.getState() == Thread.State.BLOCKED);
    Truth.verdict("deadlock", "An unmounted virtual thread and a platform thread each hold the other's monitor.")
        .lock("monitor", "inbox")
        .deadlocked(filer, restorer);
  }
}
