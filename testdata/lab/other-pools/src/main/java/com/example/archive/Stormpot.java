package com.example.archive;

import java.util.concurrent.TimeUnit;
import lab.pools.Lender;
import lab.pools.Stories;
import stormpot.Pool;
import stormpot.Pooled;
import stormpot.Timeout;

/** Stormpot, whose borrowers always give a timeout. */
public final class Stormpot extends Lender.Of<Pooled<Scanner>> {
  private final Pool<Pooled<Scanner>> pool = Pool.of(new Scanner(), new Scanner(), new Scanner());

  private Stormpot() {
    super("Stormpot", "scanners");
  }

  @Override
  protected Pooled<Scanner> borrow() throws InterruptedException {
    return pool.claim(new Timeout(MAX_WAIT, TimeUnit.MILLISECONDS));
  }

  @Override
  protected void giveBack(Pooled<Scanner> scanner) {
    scanner.release();
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new Stormpot());
  }
}
