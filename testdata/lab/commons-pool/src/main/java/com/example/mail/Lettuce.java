package com.example.mail;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.support.ConnectionPoolSupport;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Lettuce's blocking pool. With "unwrapped" it lends the connections themselves, as it does under Spring. */
public final class Lettuce extends Lender.Of<StatefulRedisConnection<String, String>> {
  private static final String ADDRESS = Lab.LOOPBACK + ":" + Lab.setting("redis.port");

  private final RedisClient client = RedisClient.create("redis://:" + Lab.SECRET + "@" + ADDRESS);
  private final GenericObjectPool<StatefulRedisConnection<String, String>> pool =
      ConnectionPoolSupport.createGenericObjectPool(
          client::connect, new GenericObjectPoolConfig<>(), !Lab.flag("unwrapped"));

  private Lettuce() {
    super("GenericObjectPool", ADDRESS);
    pool.setMaxTotal(CAPACITY);
    pool.setMaxWaitMillis(MAX_WAIT);
  }

  @Override
  protected StatefulRedisConnection<String, String> borrow() throws Exception {
    return pool.borrowObject();
  }

  @Override
  protected void use(StatefulRedisConnection<String, String> connection) {
    connection.sync().incr("sent");
  }

  @Override
  protected void giveBack(StatefulRedisConnection<String, String> connection) {
    if (Lab.flag("unwrapped")) {
      pool.returnObject(connection);
    } else {
      connection.close();
    }
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new Lettuce());
  }
}
