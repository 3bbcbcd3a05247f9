package com.example.booking;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import lab.ClusterSlots;
import lab.Lab;
import lab.Ledger;
import lab.Truth;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.JedisPoolConfig;
import redis.clients.util.JedisClusterCRC16;

/** The reference incident: 400 Dubbo handlers, of which 100 deadlock 5 of a cluster's 12 pools. */
public final class Reference {
  static final List<Ledger> LEDGERS = new ArrayList<>();

  private static final int HANDLERS = 400;
  private static final int CAPACITY = 20;
  private static final int TIMEOUT_MILLIS = 20_000;
  private static final int[] HOT_MASTERS = {1, 3, 4, 8, 10};
  private static final int[] COLD_MASTERS = {0, 2, 5, 6, 7, 9, 11};
  private static final int[] PORTS = Lab.numbers("redis.ports");

  private static JedisCluster connect() {
    JedisPoolConfig config = new JedisPoolConfig();
    config.setMaxTotal(CAPACITY);
    config.setMaxIdle(CAPACITY);
    for (int port : PORTS) {
      LEDGERS.add(new Ledger("JedisPool", Lab.LOOPBACK + ":" + port, CAPACITY, -1));
    }
    HostAndPort seed = new HostAndPort(Lab.LOOPBACK, PORTS[0]);
    return new JedisCluster(Collections.singleton(seed), TIMEOUT_MILLIS, TIMEOUT_MILLIS, 5, Lab.SECRET, config);
  }

  /** Each request reads two neighbouring hot masters, and some read a cold one first. */
  private static List<String> request(int number) {
    List<String> keys = new ArrayList<>();
    if (number % 17 == 0) {
      keys.add(keyOn(COLD_MASTERS[number % COLD_MASTERS.length]));
    }
    keys.add(keyOn(HOT_MASTERS[number % HOT_MASTERS.length]));
    keys.add(keyOn(HOT_MASTERS[(number + 1) % HOT_MASTERS.length]));
    return keys;
  }

  private static String keyOn(int master) {
    return ClusterSlots.keyOn(master, "game:", JedisClusterCRC16::getSlot);
  }

  private static long parkedHandlers() {
    return LEDGERS.stream().mapToLong(Ledger::parkedWaiters).sum();
  }

  private static int loans() {
    return LEDGERS.stream().mapToInt(Ledger::inUse).sum();
  }

  /** Stands for a slow moment in Redis, during which the hot pools are empty and requests pile up. */
  private static List<Jedis> drainHotPools(JedisCluster cluster) {
    List<Jedis> drained = new ArrayList<>();
    for (int master : HOT_MASTERS) {
      for (int i = 0; i < CAPACITY; i++) {
        drained.add(cluster.getClusterNodes().get(Lab.LOOPBACK + ":" + PORTS[master]).getResource());
      }
    }
    return drained;
  }

  /** A pool serves its oldest waiter, so each connection goes to a handler that then needs a second. */
  private static void releaseOneByOne(List<Jedis> drained) {
    for (Jedis jedis : drained) {
      int before = loans();
      jedis.close();
      Lab.await("a handler to take the connection", () -> loans() > before && parkedHandlers() == HANDLERS);
    }
  }

  /** A rejected call makes Dubbo write a thread dump of its own, on a thread that then ends. */
  private static void provokeDubbosDump(GameService client) {
    File folder = new File("dialects");
    folder.mkdir();
    client.batchQueryGames(request(0));
    Lab.await("Dubbo's thread dump", () -> folder.list().length > 0);
    Lab.await("its end", () -> Thread.getAllStackTraces().keySet().stream().noneMatch(Reference::isDumping));
    folder.listFiles()[0].renameTo(new File(folder, "dubbo.txt"));
  }

  private static boolean isDumping(Thread thread) {
    return thread.getName().startsWith("pool-");
  }

  public static void main(String[] args) throws Exception {
    JedisCluster cluster = connect();
    GameService client = Rpc.serve(new GameBookingService(cluster), HANDLERS);
    List<Jedis> drained = drainHotPools(cluster);
    for (int i = 0; i < HANDLERS; i++) {
      client.batchQueryGames(request(i));
    }
    Lab.awaitSteady("every handler to wait", () -> parkedHandlers() == HANDLERS);
    releaseOneByOne(drained);
    provokeDubbosDump(client);
    Truth.verdict("deadlock", "400 Dubbo handlers read a Redis Cluster through a pipeline that keeps one connection "
            + "per master. 100 hold all of 5 pools while each waits for another of the 5, and 300 queue behind them.")
        .waitersNeverProceed();
  }
}
