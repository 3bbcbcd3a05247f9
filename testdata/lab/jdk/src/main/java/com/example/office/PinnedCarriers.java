package com.example.office;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** Until JDK 24, waiting inside synchronized keeps the carrier, here from the owner of the awaited lock. */
public final class PinnedCarriers {
  private static final class Span {
    synchronized void finish(Lock exporter) throws Exception {
      Locks.touch(exporter);
    }
  }

  public static void main(String[] args) throws Exception {
    int carriers = Integer.getInteger("jdk.virtualThreadScheduler.parallelism");
    ThreadFactory requests = Lab.virtual("request");
    Lock exporter = new ReentrantLock();
    CountDownLatch reply = new CountDownLatch(1);
    Thread[] owner = Lab.start(requests, 1, () -> Locks.with(exporter, reply::await));
    Lab.awaitParked(owner);
    Thread[] pinned = Lab.start(requests, carriers, () -> new Span().finish(exporter));
    Lab.awaitParked(pinned);
    reply.countDown();
    Thread[] neverRun = Lab.start(requests, 3, () -> {});
    Thread flush = Lab.start("flush", () -> Locks.touch(exporter));
    Lab.awaitParked(flush);
    Truth.verdict("deadlock", "Virtual threads pin every carrier while waiting for a lock whose owner needs one.")
        .cause("pinned-carriers", pinned)
        .lock("ReentrantLock", "exporter")
        .deadlocked(owner)
        .deadlocked(pinned)
        .blocked(neverRun)
        .blocked(flush);
  }
}
