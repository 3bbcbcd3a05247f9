package com.example.office;

import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import lab.Lab;
import lab.Truth;

/** A reader asks for the write lock, and so waits for itself. New readers queue behind it. */
public final class ReadUpgrade {
  public static void main(String[] args) {
    ReadWriteLock cache = new ReentrantReadWriteLock();
    Thread refresh = Lab.start("refresh", () -> Locks.with(cache.readLock(), () -> Locks.touch(cache.writeLock())));
    Lab.awaitParked(refresh);
    Thread[] readers = Lab.start("reader", 3, () -> Locks.touch(cache.readLock()));
    Lab.awaitParked(readers);
    Truth.verdict("deadlock", "A thread that holds the read lock asks for the write lock.")
        .lock("ReentrantReadWriteLock", "cache")
        .deadlocked(refresh)
        .blocked(readers);
  }
}
