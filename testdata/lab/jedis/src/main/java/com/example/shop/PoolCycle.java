package com.example.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import lab.Lab;
import lab.Truth;
import redis.clients.jedis.Jedis;

/** A ring of shards. Every connection of each is held by a transfer that needs the next shard too. */
public final class PoolCycle {
  private static final int SHARDS = Lab.number("shards", 3);
  private static final int CAPACITY = Lab.number("capacity", 2);
  private static final int QUEUED = Lab.number("queued", 2);

  private final Catalog catalog = new Catalog();
  private final List<Redis> shards = new ArrayList<>();
  private final CountDownLatch allHolding = new CountDownLatch(SHARDS * CAPACITY);

  private PoolCycle() {
    int[] ports = Lab.numbers("redis.ports");
    for (int i = 0; i < SHARDS; i++) {
      shards.add(new Redis(ports[i % ports.length], CAPACITY));
    }
  }

  private void transfer(Catalog products, int from, boolean slow) throws Exception {
    Basket basket = Basket.of(Lab.setting("basket", "list"));
    basket.keep(open(from));
    allHolding.countDown();
    allHolding.await();
    if (slow) {
      Lab.workSlowly();
    } else {
      basket.keep(open((from + 1) % SHARDS));
    }
    basket.latest().set("moved", products.titleOf(Catalog.sku(from)));
  }

  private Jedis open(int shard) throws Exception {
    Jedis jedis = shards.get(shard).borrow();
    if (Lab.flag("registry")) {
      Registry.INSTANCE.tracked.add(jedis);
    }
    return jedis;
  }

  private void show(Catalog products, int shard) throws Exception {
    shards.get(shard).with(jedis -> jedis.get(products.titleOf(Catalog.sku(shard))));
  }

  private void hang(ThreadFactory workers, boolean oneSleeps) throws InterruptedException {
    for (int i = 0; i < SHARDS * CAPACITY; i++) {
      int shard = i % SHARDS;
      boolean slow = oneSleeps && i == 0;
      Lab.start(workers, 1, () -> transfer(catalog, shard, slow));
    }
    allHolding.await();
    for (int i = 0; i < SHARDS; i++) {
      int shard = i;
      Lab.start(workers, QUEUED, () -> show(catalog, shard));
    }
    int waiters = SHARDS * (CAPACITY + QUEUED) - (oneSleeps ? 1 : 0);
    Lab.awaitSteady("the ring", () -> shards.stream().mapToLong(s -> s.ledger.parkedWaiters()).sum() == waiters);
  }

  public static void main(String[] args) throws Exception {
    ThreadFactory workers = Lab.flag("virtual") ? Lab.virtual("request") : Lab.named("worker", new ArrayList<>());
    new PoolCycle().hang(workers, Lab.flag("sleeper"));
    if (Lab.flag("registry")) {
      Registry.INSTANCE.startReporter();
    }
    String story = "Transfers hold every connection of a ring of pools, and each waits for the next pool";
    if (Lab.flag("sleeper")) {
      Truth.verdict("starvation", story + ", except one that sleeps and will then unwind the ring.")
          .cause("saturation");
    } else if (Redis.MAX_WAIT_MILLIS != Redis.FOREVER) {
      Truth.verdict("starvation", story + " until its wait times out.").cause("timed-deadlock");
    } else {
      Truth truth = Truth.verdict("deadlock", story + ".").waitersNeverProceed();
      if (Lab.flag("unprovable")) {
        truth.unprovable();
      }
    }
  }
}
