package com.example.office;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import lab.Lab;
import lab.Truth;

/** A pool that is only a queue, so its borrowers park exactly as idle consumers do. Its printers were never returned. */
public final class HomeMadePool {
  private final BlockingQueue<Object> printers = new ArrayBlockingQueue<>(2);

  private Object borrow() throws InterruptedException {
    return printers.take();
  }

  public static void main(String[] args) {
    HomeMadePool pool = new HomeMadePool();
    Thread[] jobs = Lab.start("print-job", 3, pool::borrow);
    Lab.awaitParked(jobs);
    Truth.verdict("leak", "Jobs wait for a printer of a home-made pool that will never have one.")
        .blocked(jobs)
        .unprovable();
  }
}
