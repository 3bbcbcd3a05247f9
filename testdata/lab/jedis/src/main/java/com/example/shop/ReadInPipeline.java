package com.example.shop;

import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Ledger;
import lab.Truth;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.UnifiedJedis;

/** An open pipeline keeps a connection, and a plain call on the same client borrows another. */
final class ReadInPipeline {
  private final Ledger ledger = Clients.ledger(Lab.number("redis.port"));
  private final CountDownLatch allHolding = new CountDownLatch(Clients.CAPACITY);
  private final UnifiedJedis client;

  ReadInPipeline(UnifiedJedis client) {
    this.client = client;
  }

  private void copyPrice() throws Exception {
    try (AbstractPipeline pipeline = ledger.borrow(client::pipelined)) {
      Lab.meet(allHolding);
      pipeline.set("old-price", ledger.borrow(() -> client.get("price")));
    }
  }

  void hang() {
    Lab.start("import", Clients.CAPACITY + 2, this::copyPrice);
    ledger.awaitWaiters(Clients.CAPACITY + 2);
    Truth.verdict("deadlock", "Open pipelines fill the client's pool, and each reads through the client.")
        .waitersNeverProceed();
  }
}
