package com.example.shop;

import lab.Lab;
import redis.clients.jedis.RedisClient;

/** {@link ReadInPipeline} on RedisClient, the successor of JedisPooled. */
public final class WithRedisClient {
  public static void main(String[] args) {
    RedisClient client = RedisClient.builder()
        .hostAndPort(Lab.LOOPBACK, Lab.number("redis.port"))
        .clientConfig(Clients.clientConfig())
        .poolConfig(Clients.poolConfig())
        .build();
    new ReadInPipeline(client).hang();
  }
}
