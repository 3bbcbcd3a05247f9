package com.example.shop;

import java.util.concurrent.CountDownLatch;
import lab.ClusterSlots;
import lab.Lab;
import lab.Ledger;
import lab.Truth;
import redis.clients.jedis.ClusterPipeline;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Jedis's own ClusterPipeline keeps a connection to each master that it has touched. */
public final class NativePipeline {
  private static final int[] PORTS = Lab.numbers("redis.ports");

  private final Ledger[] ledgers = new Ledger[PORTS.length];
  private final CountDownLatch allHolding = new CountDownLatch(PORTS.length * Clients.CAPACITY);
  private final JedisCluster cluster =
      new JedisCluster(new HostAndPort(Lab.LOOPBACK, PORTS[0]), Clients.clientConfig(), 5, Clients.poolConfig());

  private void readStock(int first) throws Exception {
    try (ClusterPipeline pipeline = cluster.pipelined()) {
      read(pipeline, first);
      Lab.meet(allHolding);
      read(pipeline, (first + 1) % PORTS.length);
      pipeline.sync();
    }
  }

  private void read(ClusterPipeline pipeline, int master) throws Exception {
    String key = ClusterSlots.keyOn(master, "stock:", JedisClusterCRC16::getSlot);
    ledgers[master].borrow(() -> pipeline.get(key));
  }

  public static void main(String[] args) {
    NativePipeline shop = new NativePipeline();
    for (int i = 0; i < PORTS.length; i++) {
      int master = i;
      shop.ledgers[master] = Clients.ledger(PORTS[master]);
      Lab.start("stock-" + master, Clients.CAPACITY + 2, () -> shop.readStock(master));
    }
    for (Ledger ledger : shop.ledgers) {
      ledger.awaitWaiters(Clients.CAPACITY + 2);
    }
    Truth.verdict("deadlock", "Cluster pipelines touch the masters in different orders.").waitersNeverProceed();
  }
}
