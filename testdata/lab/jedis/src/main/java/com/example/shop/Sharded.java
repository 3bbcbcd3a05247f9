package com.example.shop;

import java.util.ArrayList;
import java.util.List;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import redis.clients.jedis.JedisShardInfo;
import redis.clients.jedis.ShardedJedis;
import redis.clients.jedis.ShardedJedisPool;

/** The pool, gone from Jedis 4, whose every loan has a connection to each shard. */
public final class Sharded extends Lender.Of<ShardedJedis> {
  private static final int[] PORTS = Lab.numbers("redis.ports");

  private final ShardedJedisPool pool;

  private Sharded() {
    super("ShardedJedisPool", Lab.LOOPBACK + ":" + PORTS[0]);
    List<JedisShardInfo> shards = new ArrayList<>();
    for (int port : PORTS) {
      JedisShardInfo shard = new JedisShardInfo(Lab.LOOPBACK, port);
      shard.setPassword(Lab.SECRET);
      shards.add(shard);
    }
    @SuppressWarnings("rawtypes") // Generic only in newer releases.
    GenericObjectPoolConfig config = new GenericObjectPoolConfig();
    config.setMaxTotal(CAPACITY);
    pool = new ShardedJedisPool(config, shards);
  }

  @Override
  protected ShardedJedis borrow() {
    return pool.getResource();
  }

  @Override
  protected void use(ShardedJedis jedis) {
    jedis.incr("visits");
  }

  @Override
  protected void giveBack(ShardedJedis jedis) {
    jedis.close();
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new Sharded());
  }
}
