package com.example.shop;

import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import lab.Lab;
import lab.Truth;

/** A request holds the only connection and runs a parallel stream, whose other half needs one. */
public final class ParallelStream {
  private final Redis redis = new Redis(1);
  private final CountDownLatch bothHalves = new CountDownLatch(2);
  private volatile Thread helper;

  private void price(Thread request) throws Exception {
    Lab.meet(bothHalves);
    if (Thread.currentThread() != request) {
      helper = Thread.currentThread();
      redis.lookUp();
    }
  }

  private void priceBasket() throws Exception {
    Thread request = Thread.currentThread();
    redis.with(jedis -> {
      IntStream.range(0, 2).parallel().forEach(item -> Lab.task(() -> price(request)).run());
      jedis.incr("baskets");
    });
  }

  public static void main(String[] args) {
    ParallelStream shop = new ParallelStream();
    Thread request = Lab.start("request", shop::priceBasket);
    shop.redis.ledger.awaitWaiters(1);
    Lab.awaitParked(request);
    Truth.verdict("deadlock", "A request holds the pool and waits for a parallel stream that needs it.")
        .deadlocked(request, shop.helper);
  }
}
