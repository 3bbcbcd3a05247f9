package com.example.office;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** Three ReentrantLocks in a ring, one of them fair. */
public final class LockCycle {
  public static void main(String[] args) {
    Lock calendar = new ReentrantLock();
    Lock rooms = new ReentrantLock(true);
    Lock invitations = new ReentrantLock();
    CountDownLatch party = new CountDownLatch(3);
    Thread[] ring = {
      Lab.start("schedule", () -> Locks.both(calendar, rooms, party)),
      Lab.start("reserve", () -> Locks.both(rooms, invitations, party)),
      Lab.start("invite", () -> Locks.both(invitations, calendar, party)),
    };
    Lab.awaitParked(ring);
    Thread[] viewers = Lab.start("viewer", 3, () -> Locks.touch(calendar));
    Lab.awaitParked(viewers);
    Truth.verdict("deadlock", "Three threads each hold one ReentrantLock and want the next.")
        .lock("ReentrantLock", "calendar, rooms, invitations")
        .deadlocked(ring)
        .blocked(viewers);
  }
}
