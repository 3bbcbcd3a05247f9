package com.example.office;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import lab.Lab;

final class Locks {
  private Locks() {}

  static void with(Lock lock, Lab.Work work) throws Exception {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  static void touch(Lock lock) throws Exception {
    with(lock, () -> {});
  }

  /** Takes the second lock once the whole party has its first. */
  static void both(Lock first, Lock second, CountDownLatch party) throws Exception {
    with(first, () -> {
      Lab.meet(party);
      touch(second);
    });
  }
}
