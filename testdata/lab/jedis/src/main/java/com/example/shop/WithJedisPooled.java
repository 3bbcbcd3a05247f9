package com.example.shop;

import lab.Lab;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisPooled;

/** {@link ReadInPipeline} on JedisPooled, which Jedis 8 removed. */
public final class WithJedisPooled {
  public static void main(String[] args) {
    HostAndPort server = new HostAndPort(Lab.LOOPBACK, Lab.number("redis.port"));
    new ReadInPipeline(new JedisPooled(server, Clients.clientConfig(), Clients.poolConfig())).hang();
  }
}
