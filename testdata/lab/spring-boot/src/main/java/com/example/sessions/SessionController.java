package com.example.sessions;

import lab.Ledger;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class SessionController {
  private final RedisConnectionFactory factory;
  private final StringRedisTemplate template;
  private final Ledger ledger = SessionLeak.LEDGER;

  public SessionController(RedisConnectionFactory factory) {
    this.factory = factory;
    this.template = new StringRedisTemplate(factory);
  }

  /** The bug: a connection taken straight from the factory has to be closed. */
  @GetMapping("/online")
  public long countOnline() throws Exception {
    RedisConnection connection = ledger.borrow(factory::getConnection);
    long online = connection.serverCommands().dbSize();
    ledger.leaked();
    return online;
  }

  @GetMapping("/session")
  public String session() throws Exception {
    String session = ledger.borrow(() -> template.opsForValue().get("session"));
    ledger.returned();
    return String.valueOf(session);
  }
}
