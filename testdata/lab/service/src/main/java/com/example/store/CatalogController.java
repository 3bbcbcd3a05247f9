package com.example.store;

import java.time.Duration;
import lab.Journal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CatalogController {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogController.class);

  private final JdbcTemplate jdbc;
  private final StringRedisTemplate redis;

  CatalogController(JdbcTemplate jdbc, StringRedisTemplate redis) {
    this.jdbc = jdbc;
    this.redis = redis;
  }

  @GetMapping("/product")
  int product() {
    LOG.info("product viewed with the cookie {}", "c".repeat(500));
    return jdbc.queryForObject("select stock from product where id = 7", Integer.class);
  }

  @GetMapping("/price")
  String price() {
    try (Journal entry = Journal.begin("redis")) {
      redis.opsForValue().setIfAbsent("price", "2.99", Duration.ofSeconds(30));
      return redis.opsForValue().get("price");
    }
  }
}
