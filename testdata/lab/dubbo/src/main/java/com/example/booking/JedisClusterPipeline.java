package com.example.booking;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import lab.ClusterSlots;
import lab.Ledger;
import redis.clients.jedis.BinaryJedisCluster;
import redis.clients.jedis.Client;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.JedisClusterConnectionHandler;
import redis.clients.jedis.JedisClusterInfoCache;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.PipelineBase;
import redis.clients.util.JedisClusterCRC16;
import redis.clients.util.SafeEncoder;

/** Jedis 2.9 cannot pipeline over a cluster, so this keeps one connection per master until close. */
final class JedisClusterPipeline extends PipelineBase implements AutoCloseable {
  private final JedisClusterInfoCache topology;
  private final Map<JedisPool, Jedis> poolToJedisMap = new HashMap<>();
  private final Queue<Client> awaitingReply = new ArrayDeque<>();

  JedisClusterPipeline(JedisCluster cluster) {
    Object handler = field(BinaryJedisCluster.class, "connectionHandler", cluster);
    topology = (JedisClusterInfoCache) field(JedisClusterConnectionHandler.class, "cache", handler);
  }

  @Override
  protected Client getClient(String key) {
    return getClient(SafeEncoder.encode(key));
  }

  @Override
  protected Client getClient(byte[] key) {
    Client client = getJedis(JedisClusterCRC16.getSlot(key)).getClient();
    awaitingReply.add(client);
    return client;
  }

  private Jedis getJedis(int slot) {
    JedisPool pool = topology.getSlotPool(slot);
    Jedis jedis = poolToJedisMap.get(pool);
    if (jedis == null) {
      Ledger ledger = Reference.LEDGERS.get(ClusterSlots.masterOf(slot));
      ledger.asking();
      jedis = pool.getResource();
      ledger.received();
      poolToJedisMap.put(pool, jedis);
    }
    return jedis;
  }

  void sync() {
    while (!awaitingReply.isEmpty()) {
      generateResponse(awaitingReply.remove().getOne());
    }
  }

  @Override
  public void close() {
    poolToJedisMap.values().forEach(Jedis::close);
    poolToJedisMap.clear();
  }

  private static Object field(Class<?> owner, String name, Object instance) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(instance);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
