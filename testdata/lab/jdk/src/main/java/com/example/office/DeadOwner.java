package com.example.office;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** A thread ended without unlocking. */
public final class DeadOwner {
  public static void main(String[] args) throws InterruptedException {
    Lock archive = new ReentrantLock();
    Lab.start("migration", archive::lock).join();
    Thread[] searches = Lab.start("search", 3, () -> Locks.touch(archive));
    Lab.awaitParked(searches);
    Truth.verdict("leak", "The owner of a ReentrantLock has ended, and three threads wait for it.")
        .cause("leak")
        .lock("ReentrantLock", "archive")
        .blocked(searches);
  }
}
