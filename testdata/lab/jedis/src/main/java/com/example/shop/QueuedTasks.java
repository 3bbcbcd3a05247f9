package com.example.shop;

import java.util.ArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;
import redis.clients.jedis.Jedis;

/** No thread has a connection, yet none is leaked: tasks in a busy executor's queue have them all. */
public final class QueuedTasks {
  private static final int CAPACITY = 4;
  private static final int WAITERS = 3;

  private final Redis redis = new Redis(CAPACITY);
  private final ExecutorService writer = Executors.newFixedThreadPool(1, Lab.named("write-behind", new ArrayList<>()));

  private void saveLater() throws Exception {
    Jedis jedis = redis.borrow();
    writer.submit(() -> save(jedis));
    redis.ledger.handedToQueuedTask();
  }

  private static void save(Jedis jedis) {
    try (Jedis owned = jedis) {
      owned.set("cart", "saved");
    }
  }

  public static void main(String[] args) throws Exception {
    QueuedTasks shop = new QueuedTasks();
    shop.writer.execute(Lab::workSlowly);
    for (Thread request : Lab.start("cart", CAPACITY, shop::saveLater)) {
      request.join();
    }
    Lab.start("api", WAITERS, shop.redis::lookUp);
    shop.redis.ledger.awaitWaiters(WAITERS);
    Truth.verdict("starvation", "Tasks queued behind a slow one hold every connection, and will return them.")
        .cause("saturation");
  }
}
