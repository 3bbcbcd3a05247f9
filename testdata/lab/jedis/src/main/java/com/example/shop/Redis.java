package com.example.shop;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import lab.Lab;
import lab.Ledger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;
import redis.clients.jedis.JedisSentinelPool;

/** A pool and its ledger, through the calls that every Jedis since 2.9 has. */
final class Redis {
  static final int FOREVER = -1;
  static final int MAX_WAIT_MILLIS = Lab.number("max.wait", FOREVER);
  static final int READ_TIMEOUT_MILLIS = Lab.number("read.timeout", 20_000);

  final Ledger ledger;
  private final Callable<Jedis> source;

  Redis(int capacity) {
    this(Lab.number("redis.port"), capacity);
  }

  Redis(int port, int capacity) {
    JedisPoolConfig config = new JedisPoolConfig();
    config.setMaxTotal(capacity);
    config.setMaxIdle(capacity);
    config.setMaxWaitMillis(MAX_WAIT_MILLIS);
    String sentinel = Lab.setting("sentinel.port", null);
    if (sentinel == null) {
      source = new JedisPool(config, Lab.LOOPBACK, port, READ_TIMEOUT_MILLIS, Lab.SECRET)::getResource;
    } else {
      Set<String> sentinels = Collections.singleton(Lab.LOOPBACK + ":" + sentinel);
      source = new JedisSentinelPool("primary", sentinels, config, READ_TIMEOUT_MILLIS, Lab.SECRET)::getResource;
    }
    String kind = sentinel == null ? "JedisPool" : "JedisSentinelPool";
    ledger = new Ledger(kind, Lab.LOOPBACK + ":" + port, capacity, MAX_WAIT_MILLIS);
  }

  Jedis borrow() throws Exception {
    return ledger.borrow(source);
  }

  void giveBack(Jedis jedis) {
    jedis.close();
    ledger.returned();
  }

  /** Borrows a connection for the length of some work. */
  void with(Use use) throws Exception {
    Jedis jedis = borrow();
    try {
      use.accept(jedis);
    } finally {
      giveBack(jedis);
    }
  }

  /** An innocent request: borrow, read, return. */
  void lookUp() throws Exception {
    with(jedis -> jedis.get("price"));
  }

  interface Use {
    void accept(Jedis jedis) throws Exception;
  }
}
