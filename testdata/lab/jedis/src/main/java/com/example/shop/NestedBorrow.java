package com.example.shop;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;
import redis.clients.jedis.Jedis;

/** Each checkout holds a connection while a helper borrows a second one from the same pool. */
public final class NestedBorrow {
  private static final int CAPACITY = 4;

  private final Redis redis = new Redis(CAPACITY);
  private final CountDownLatch allHolding = new CountDownLatch(CAPACITY);

  private void checkOut() throws Exception {
    Jedis jedis = redis.borrow();
    try {
      Lab.meet(allHolding);
      jedis.set("order:" + nextOrderNumber(), "placed");
    } finally {
      redis.giveBack(jedis);
    }
  }

  private long nextOrderNumber() throws Exception {
    Jedis jedis = redis.borrow();
    try {
      return jedis.incr("order-number");
    } finally {
      redis.giveBack(jedis);
    }
  }

  public static void main(String[] args) {
    NestedBorrow shop = new NestedBorrow();
    Lab.start("checkout", CAPACITY + 3, shop::checkOut);
    shop.redis.ledger.awaitWaiters(CAPACITY + 3);
    Truth.verdict("deadlock", "Four checkouts fill a pool of 4 and each borrows again; three more queue.")
        .waitersNeverProceed();
  }
}
