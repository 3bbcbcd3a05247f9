package com.example.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** Requests hold every connection while they wait for tasks that need one. */
public final class PoolAndExecutor {
  private static final int CAPACITY = 3;
  private static final int HELPERS = 2;

  private final Redis redis = new Redis(CAPACITY);
  private final CountDownLatch allHolding = new CountDownLatch(CAPACITY);
  private final ExecutorService helpers;

  private PoolAndExecutor(List<Thread> threads) {
    helpers = Executors.newFixedThreadPool(HELPERS, Lab.named("enrich", threads));
  }

  private void renderPage() throws Exception {
    redis.with(jedis -> {
      Lab.meet(allHolding);
      helpers.submit(Lab.task(redis::lookUp)).get();
      jedis.incr("pages");
    });
  }

  public static void main(String[] args) {
    List<Thread> helperThreads = new ArrayList<>();
    PoolAndExecutor shop = new PoolAndExecutor(helperThreads);
    Thread[] pages = Lab.start("page", CAPACITY, shop::renderPage);
    shop.redis.ledger.awaitWaiters(HELPERS);
    Thread api = Lab.start("api", shop.redis::lookUp);
    shop.redis.ledger.awaitWaiters(HELPERS + 1);
    Lab.awaitParked(pages);
    Truth.verdict("deadlock", "Pages hold the pool and wait for tasks, two running and one queued, that need it.")
        .deadlocked(pages)
        .deadlocked(helperThreads.toArray(new Thread[0]))
        .blocked(api);
  }
}
