package com.example.sessions;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lab.Lab;
import lab.Ledger;
import lab.Truth;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Spring Boot on Tomcat, where one handler leaks the connections of a JedisConnectionFactory. */
@EnableAutoConfiguration
@Import(SessionController.class)
public class SessionLeak {
  private static final int DEFAULT_CAPACITY = 8;
  private static final int HUNG_REQUESTS = 18;
  private static final int REDIS_PORT = Lab.number("redis.port");
  private static final List<Socket> BROWSERS = new ArrayList<>();

  static final Ledger LEDGER = new Ledger("JedisPool", Lab.LOOPBACK + ":" + REDIS_PORT, DEFAULT_CAPACITY, -1);

  @Bean
  JedisConnectionFactory redisConnectionFactory() {
    RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(Lab.LOOPBACK, REDIS_PORT);
    server.setPassword(Lab.SECRET);
    return new JedisConnectionFactory(server, JedisClientConfiguration.builder().usePooling().build());
  }

  private static byte[] get(int port, String path, String type) throws IOException {
    URI address = URI.create("http://" + Lab.LOOPBACK + ":" + port + path);
    URLConnection request = address.toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Accept", type);
    try (InputStream body = request.getInputStream()) {
      return body.readAllBytes();
    }
  }

  /** Uses a bare socket, so that no client thread waits in this JVM. */
  private static void sendWithoutWaiting(int port, String path) throws IOException {
    Socket browser = new Socket(Lab.LOOPBACK, port);
    browser.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
    BROWSERS.add(browser);
  }

  public static void main(String[] args) throws IOException {
    int port = SpringApplication.run(SessionLeak.class, "--server.address=" + Lab.LOOPBACK, "--server.port=0",
            "--management.endpoints.web.exposure.include=threaddump")
        .getEnvironment()
        .getRequiredProperty("local.server.port", Integer.class);
    for (int i = 0; i < DEFAULT_CAPACITY; i++) {
      get(port, "/session", "*/*");
      get(port, "/online", "*/*");
    }
    for (int i = 0; i < HUNG_REQUESTS; i++) {
      sendWithoutWaiting(port, "/session");
      LEDGER.awaitWaiters(i + 1);
    }
    Path dialects = Files.createDirectory(Path.of("dialects"));
    Files.write(dialects.resolve("actuator.txt"), get(port, "/actuator/threaddump", "text/plain"));
    Files.write(dialects.resolve("actuator.json"), get(port, "/actuator/threaddump", "application/json"));
    Truth.verdict("leak", "A handler never closes what it takes from JedisConnectionFactory. After 8 calls the pool "
            + "is empty, and 18 later requests wait for ever.")
        .cause("leak")
        .waitersNeverProceed();
  }
}
