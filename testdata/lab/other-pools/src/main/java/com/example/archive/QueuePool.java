package com.example.archive;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import lab.pools.Lender;
import lab.pools.Stories;

/** A pool that is only a queue, and whose objects do not know it. */
public final class QueuePool extends Lender.Of<Scanner> {
  private static final class Scanners {
    private final BlockingQueue<Scanner> spare = new ArrayBlockingQueue<>(CAPACITY);

    Scanner next() throws InterruptedException {
      return spare.take();
    }
  }

  private final Scanners scanners = new Scanners();

  private QueuePool() {
    super("QueuePool", "scanners");
    for (int i = 0; i < CAPACITY; i++) {
      giveBack(new Scanner());
    }
  }

  @Override
  protected Scanner borrow() throws InterruptedException {
    return scanners.next();
  }

  @Override
  protected void giveBack(Scanner scanner) {
    scanners.spare.add(scanner);
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new QueuePool());
  }
}
