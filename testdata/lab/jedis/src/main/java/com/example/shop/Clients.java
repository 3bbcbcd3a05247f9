package com.example.shop;

import lab.Lab;
import lab.Ledger;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;

/** Settings for the clients that came with Jedis 4, which pool Connection objects. */
final class Clients {
  static final int CAPACITY = 3;

  private Clients() {}

  static JedisClientConfig clientConfig() {
    return DefaultJedisClientConfig.builder().password(Lab.SECRET).timeoutMillis(20_000).build();
  }

  static ConnectionPoolConfig poolConfig() {
    ConnectionPoolConfig config = new ConnectionPoolConfig();
    config.setMaxTotal(CAPACITY);
    return config;
  }

  static Ledger ledger(int port) {
    return new Ledger("ConnectionPool", Lab.LOOPBACK + ":" + port, CAPACITY, -1);
  }
}
