package com.example.office;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** Tasks wait on latches that their subtasks, queued behind them, would count down. */
public final class LatchStarvation {
  public static void main(String[] args) {
    List<Thread> threads = new ArrayList<>();
    ExecutorService pool = Executors.newFixedThreadPool(2, Lab.named("import", threads));
    CountDownLatch bothStarted = new CountDownLatch(2);
    for (int file = 0; file < 2; file++) {
      pool.execute(Lab.task(() -> {
        Lab.meet(bothStarted);
        CountDownLatch parsed = new CountDownLatch(1);
        pool.execute(parsed::countDown);
        parsed.await();
      }));
    }
    Thread[] workers = threads.toArray(new Thread[0]);
    Lab.awaitSteady("both tasks", () -> bothStarted.getCount() == 0);
    Lab.awaitParked(workers);
    Truth.verdict("deadlock", "Both workers wait on latches for subtasks that are queued behind them.")
        .deadlocked(workers)
        .unprovable();
  }
}
