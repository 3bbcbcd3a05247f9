package com.example.office;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import lab.Lab;
import lab.Truth;

/** A cycle through read locks, whose holders no thread dump shows. */
public final class ReadWriteCycle {
  public static void main(String[] args) {
    ReadWriteLock staff = new ReentrantReadWriteLock();
    ReadWriteLock payroll = new ReentrantReadWriteLock();
    CountDownLatch party = new CountDownLatch(3);
    // The lock records its first reader in a field, and the second only in a thread-local.
    Thread[] raises = Lab.start("raise", 2, () -> Locks.both(staff.readLock(), payroll.readLock(), party));
    Thread hire = Lab.start("hire", () -> Locks.both(payroll.writeLock(), staff.writeLock(), party));
    Lab.awaitParked(raises);
    Lab.awaitParked(hire);
    Thread payslip = Lab.start("payslip", () -> Locks.touch(payroll.readLock()));
    Lab.awaitParked(payslip);
    Truth.verdict("deadlock", "Two readers of one lock want another, whose writer wants to write the first.")
        .lock("ReentrantReadWriteLock", "staff, payroll")
        .deadlocked(raises)
        .deadlocked(hire)
        .blocked(payslip);
  }
}
