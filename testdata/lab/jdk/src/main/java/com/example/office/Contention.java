package com.example.office;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** Long queues behind a monitor and a lock whose owners are slow but will finish. */
public final class Contention {
  private static synchronized void print(Lab.Work job) throws Exception {
    job.run();
  }

  public static void main(String[] args) {
    Lock scanner = new ReentrantLock();
    Thread poster = Lab.start("print-poster", () -> print(Lab::workSlowly));
    Thread book = Lab.start("scan-book", () -> Locks.with(scanner, Lab::workSlowly));
    Lab.awaitParked(poster, book);
    Lab.awaitParked(Lab.start("print", 12, () -> print(() -> {})));
    Lab.awaitParked(Lab.start("scan", 12, () -> Locks.touch(scanner)));
    Truth.verdict("starvation", "Twelve threads queue behind each of two sleeping owners.")
        .cause("contention")
        .lock("monitor", "printer")
        .lock("ReentrantLock", "scanner");
  }
}
