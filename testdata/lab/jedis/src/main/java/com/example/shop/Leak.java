package com.example.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** Finished requests never returned their connections, which are garbage or sit in a registry. */
public final class Leak {
  private static final int CAPACITY = Lab.number("capacity", 4);
  private static final int WORKERS = Lab.number("workers", 5);
  private static final int SUBSCRIBERS = Lab.number("subscribers", 0);

  private final Catalog catalog = new Catalog();
  private final Redis redis = new Redis(CAPACITY);
  private final Registry injected = new Registry();

  private void countVisit(Catalog products, List<Jedis> registry) throws Exception {
    Jedis jedis = redis.borrow();
    jedis.incr(products.titleOf(Catalog.sku(0)));
    registry.add(jedis);
    redis.ledger.leaked();
  }

  private List<Jedis> registry() {
    switch (Lab.setting("registry", "none")) {
      case "static":
        Registry.startReporter(Registry.EVERY_CONNECTION);
        return Registry.EVERY_CONNECTION;
      case "singleton":
        Registry.INSTANCE.startReporter();
        return Registry.INSTANCE.tracked;
      case "injected":
        injected.startReporter();
        return injected.tracked;
      default:
        return new ArrayList<>();
    }
  }

  private void subscribe() throws Exception {
    redis.with(jedis -> jedis.subscribe(new JedisPubSub() {}, "prices"));
  }

  private void show(Catalog products) throws Exception {
    redis.with(jedis -> jedis.get(products.titleOf(Catalog.sku(1))));
  }

  public static void main(String[] args) throws Exception {
    Leak shop = new Leak();
    ExecutorService workers = Executors.newFixedThreadPool(WORKERS, Lab.named("web", new ArrayList<>()));
    List<Jedis> registry = shop.registry();
    Lab.awaitInside(".read", Lab.start("subscriber", SUBSCRIBERS, shop::subscribe));
    for (int i = SUBSCRIBERS; i < CAPACITY; i++) {
      workers.submit(Lab.task(() -> shop.countVisit(shop.catalog, registry))).get();
    }
    for (int i = 0; i < WORKERS; i++) {
      workers.execute(Lab.task(() -> shop.show(shop.catalog)));
    }
    shop.redis.ledger.awaitWaiters(WORKERS);
    Truth truth =
        Truth.verdict("leak", "Finished requests never returned their connections, and later ones wait for ever.")
            .cause("leak")
            .waitersNeverProceed();
    if (SUBSCRIBERS > 0) {
      truth.likely();
    }
  }
}
