package com.example.shop;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** Orders take a connection and then the price lock; the refresh takes them in the other order. */
public final class PoolAndLock {
  private static final int CAPACITY = 2;

  private final Redis redis = new Redis(CAPACITY);
  private final ReentrantLock prices = new ReentrantLock();
  private final CountDownLatch allHolding = new CountDownLatch(CAPACITY + 1);

  private void withPrices(Lab.Work work) throws Exception {
    if (Lab.flag("monitor")) {
      synchronized (this) {
        work.run();
      }
      return;
    }
    prices.lock();
    try {
      work.run();
    } finally {
      prices.unlock();
    }
  }

  private void placeOrder() throws Exception {
    redis.with(jedis -> {
      Lab.meet(allHolding);
      withPrices(() -> jedis.incr("orders"));
    });
  }

  private void refreshPrices() throws Exception {
    withPrices(() -> {
      Lab.meet(allHolding);
      redis.lookUp();
    });
  }

  public static void main(String[] args) {
    PoolAndLock shop = new PoolAndLock();
    Thread[] orders = Lab.start("order", CAPACITY, shop::placeOrder);
    Thread refresh = Lab.start("price-refresh", shop::refreshPrices);
    shop.redis.ledger.awaitWaiters(1);
    Thread quote = Lab.start("quote", () -> shop.withPrices(() -> {}));
    Thread api = Lab.start("api", shop.redis::lookUp);
    shop.redis.ledger.awaitWaiters(2);
    Lab.awaitParked(orders);
    Lab.awaitParked(quote);
    Truth.verdict("deadlock", "Orders hold the pool and want a lock whose owner wants a connection.")
        .lock(Lab.flag("monitor") ? "monitor" : "ReentrantLock", "prices")
        .deadlocked(orders)
        .deadlocked(refresh)
        .blocked(quote, api);
  }
}
