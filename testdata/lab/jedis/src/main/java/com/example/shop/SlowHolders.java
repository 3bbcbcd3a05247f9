package com.example.shop;

import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import java.util.concurrent.CountDownLatch;
import lab.Lab;
import lab.Truth;
import redis.clients.jedis.Jedis;

/** Every holder is in a socket read: in a BLPOP, or because the server has stopped answering. */
public final class SlowHolders {
  private static final int CAPACITY = 3;
  private static final int WAITERS = 5;

  private final Redis redis = new Redis(CAPACITY);
  private final CountDownLatch serverReady = new CountDownLatch(1);

  private void consume(Jedis jedis) throws InterruptedException {
    serverReady.await();
    if (Lab.flag("blpop")) {
      jedis.blpop(Lab.LONG_MILLIS / 1000, "events");
    } else {
      jedis.lpop("events");
    }
  }

  /** On a bare socket, because Jedis 2.9 has no call for it. */
  private static void pauseServer() throws IOException {
    try (Socket admin = new Socket(Lab.LOOPBACK, Lab.number("redis.port"));
        Scanner replies = new Scanner(admin.getInputStream())) {
      String commands = "AUTH " + Lab.SECRET + "\r\nCLIENT PAUSE " + Lab.LONG_MILLIS + "\r\n";
      admin.getOutputStream().write(commands.getBytes(StandardCharsets.US_ASCII));
      if (!replies.nextLine().equals("+OK") || !replies.nextLine().equals("+OK")) {
        throw new IOException("Redis refused to pause");
      }
    }
  }

  public static void main(String[] args) throws IOException {
    SlowHolders shop = new SlowHolders();
    Thread[] consumers = Lab.start("consumer", CAPACITY, () -> shop.redis.with(shop::consume));
    shop.redis.ledger.awaitInUse(CAPACITY);
    if (!Lab.flag("blpop")) {
      pauseServer();
    }
    shop.serverReady.countDown();
    Lab.awaitInside("RedisInputStream.ensureFill", consumers);
    Lab.start("api", WAITERS, shop.redis::lookUp);
    shop.redis.ledger.awaitWaiters(WAITERS);
    if (Lab.flag("blpop")) {
      Truth.verdict("starvation", "Consumers fill the pool with BLPOPs that will time out.").cause("saturation");
    } else if (Redis.READ_TIMEOUT_MILLIS > 0) {
      Truth.verdict("starvation", "The server is silent, and the holders' reads will time out.").cause("saturation");
    } else {
      Truth.verdict("stall", "The server is silent, and the holders read with no timeout.")
          .cause("stuck-holders", consumers);
    }
  }
}
