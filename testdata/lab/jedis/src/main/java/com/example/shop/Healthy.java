package com.example.shop;

import java.util.ArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** One pool is half used, another is exactly full, and nobody waits for either. */
public final class Healthy {
  public static void main(String[] args) throws Exception {
    Redis cache = new Redis(6);
    Redis jobs = new Redis(2);
    ExecutorService web = Executors.newFixedThreadPool(4, Lab.named("web", new ArrayList<>()));
    for (int i = 0; i < 20; i++) {
      web.submit(Lab.task(cache::lookUp)).get();
    }
    Lab.start("export", 3, () -> cache.with(jedis -> Lab.workSlowly()));
    Thread[] pollers = Lab.start("poller", 2, () -> jobs.with(jedis -> jedis.blpop(Lab.LONG_MILLIS / 1000, "jobs")));
    cache.ledger.awaitInUse(3);
    jobs.ledger.awaitInUse(2);
    Lab.awaitInside("RedisInputStream.ensureFill", pollers);
    Truth.verdict("healthy", "Exports and pollers hold connections, and nobody waits for one.");
  }
}
