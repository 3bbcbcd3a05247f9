package com.example.office;

import java.util.ArrayDeque;
import java.util.Queue;
import lab.Lab;
import lab.Truth;

/** Object.wait releases the inner monitor only, and the one thread that would notify needs the outer. */
public final class NestedWait {
  private final Queue<String> letters = new ArrayDeque<>();

  private synchronized void collect() throws InterruptedException {
    synchronized (letters) {
      while (letters.poll() == null) {
        letters.wait();
      }
    }
  }

  private synchronized void deliver() {
    synchronized (letters) {
      letters.add("invoice");
      letters.notifyAll();
    }
  }

  public static void main(String[] args) {
    NestedWait mailbox = new NestedWait();
    Thread clerk = Lab.start("clerk", mailbox::collect);
    Lab.awaitParked(clerk);
    Thread courier = Lab.start("courier", mailbox::deliver);
    Lab.awaitParked(courier);
    Truth.verdict("deadlock", "A thread waits while holding an outer monitor that its notifier needs.")
        .lock("monitor", "mailbox")
        .deadlocked(clerk, courier)
        .unprovable();
  }
}
