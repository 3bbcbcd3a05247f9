package com.example.shop;

import lab.Lab;
import lab.Ledger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;

/** A JedisPool and its ledger, through the calls that every Jedis since 2.9 has. */
final class Redis {
  static final int FOREVER = -1;
  static final int READ_TIMEOUT_MILLIS = 20_000;

  final Ledger ledger;
  private final JedisPool pool;

  Redis(int capacity) {
    this(capacity, FOREVER, READ_TIMEOUT_MILLIS);
  }

  Redis(int capacity, long maxWaitMillis, int readTimeoutMillis) {
    int port = Lab.number("redis.port");
    pool = new JedisPool(config(capacity, maxWaitMillis), Lab.LOOPBACK, port, readTimeoutMillis, Lab.SECRET);
    ledger = new Ledger("JedisPool", Lab.LOOPBACK + ":" + port, capacity, maxWaitMillis);
  }

  static JedisPoolConfig config(int capacity, long maxWaitMillis) {
    JedisPoolConfig config = new JedisPoolConfig();
    config.setMaxTotal(capacity);
    config.setMaxIdle(capacity);
    config.setMaxWaitMillis(maxWaitMillis);
    return config;
  }

  Jedis borrow() throws Exception {
    return ledger.borrow(pool::getResource);
  }

  void giveBack(Jedis jedis) {
    jedis.close();
    ledger.returned();
  }

  /** An innocent request: borrow, read, return. */
  void lookUp() throws Exception {
    Jedis jedis = borrow();
    try {
      jedis.get("price");
    } finally {
      giveBack(jedis);
    }
  }
}
