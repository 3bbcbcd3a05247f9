package com.example.archive;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import lab.pools.Lender;
import lab.pools.Stories;

/** A pool of a semaphore and a list, which makes its objects on demand. */
public final class SemaphorePool extends Lender.Of<Scanner> {
  private static final class Scanners {
    private final Semaphore permits = new Semaphore(CAPACITY);
    private final Queue<Scanner> spare = new ConcurrentLinkedQueue<>();

    Scanner borrow() throws InterruptedException {
      permits.acquire();
      Scanner used = spare.poll();
      return used != null ? used : new Scanner();
    }

    void putBack(Scanner scanner) {
      spare.add(scanner);
      permits.release();
    }
  }

  private final Scanners scanners = new Scanners();

  private SemaphorePool() {
    super("SemaphorePool", "scanners");
  }

  @Override
  protected Scanner borrow() throws InterruptedException {
    return scanners.borrow();
  }

  @Override
  protected void giveBack(Scanner scanner) {
    scanners.putBack(scanner);
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new SemaphorePool());
  }
}
