package com.example.mail;

import io.lettuce.core.api.StatefulConnection;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;

/** Lettuce under Spring, which keeps one connection for plain commands and borrows one for each transaction. */
public final class SpringLettuce extends Lender.Of<RedisConnection> {
  private static final int PORT = Lab.number("redis.port");
  private static final int SHARED = 1;

  private final LettuceConnectionFactory factory;

  private SpringLettuce() {
    super("GenericObjectPool", Lab.LOOPBACK + ":" + PORT, SHARED);
    RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(Lab.LOOPBACK, PORT);
    server.setPassword(Lab.SECRET);
    GenericObjectPoolConfig<StatefulConnection<?, ?>> config = new GenericObjectPoolConfig<>();
    config.setMaxTotal(CAPACITY + SHARED);
    factory =
        new LettuceConnectionFactory(server, LettucePoolingClientConfiguration.builder().poolConfig(config).build());
    factory.afterPropertiesSet();
  }

  @Override
  protected RedisConnection borrow() {
    RedisConnection connection = factory.getConnection();
    connection.multi();
    return connection;
  }

  @Override
  protected void giveBack(RedisConnection connection) {
    connection.exec();
    connection.close();
  }

  public static void main(String[] args) throws Exception {
    Stories.tell(new SpringLettuce());
  }
}
