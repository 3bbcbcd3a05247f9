package com.example.office;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import lab.Lab;
import lab.Truth;

/** A semaphore does not record who has its permits, so neither hang here can be proved. */
public final class Semaphores {
  private static final int PERMITS = 2;

  private static void with(Semaphore permits, Lab.Work work) throws Exception {
    permits.acquire();
    try {
      work.run();
    } finally {
      permits.release();
    }
  }

  private static Thread[] both(String name, Semaphore first, Semaphore second, CountDownLatch party) {
    return Lab.start(name, PERMITS, () -> with(first, () -> {
      Lab.meet(party);
      with(second, () -> {});
    }));
  }

  private static Truth cycle(Semaphore uploads) {
    Semaphore conversions = new Semaphore(PERMITS);
    CountDownLatch party = new CountDownLatch(2 * PERMITS);
    Thread[] imports = both("import", uploads, conversions, party);
    Thread[] exports = both("export", conversions, uploads, party);
    Lab.awaitParked(imports);
    Lab.awaitParked(exports);
    return Truth.verdict("deadlock", "The holders of two semaphores each want a permit of the other.")
        .deadlocked(imports)
        .deadlocked(exports);
  }

  private static Truth exhausted(Semaphore uploads) {
    Lab.awaitParked(Lab.start("large-upload", PERMITS, () -> with(uploads, Lab::workSlowly)));
    Lab.awaitParked(Lab.start("upload", 8, () -> with(uploads, () -> {})));
    return Truth.verdict("starvation", "Slow uploads hold every permit, and eight more wait.");
  }

  public static void main(String[] args) {
    Semaphore uploads = new Semaphore(PERMITS);
    (Lab.flag("cycle") ? cycle(uploads) : exhausted(uploads)).lock("Semaphore", "uploads").unprovable();
  }
}
