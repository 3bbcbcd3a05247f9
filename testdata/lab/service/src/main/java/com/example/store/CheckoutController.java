package com.example.store;

import lab.Journal;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CheckoutController {
  private final JdbcTemplate jdbc;
  private final AuditService audit;
  private final Partner supplier;

  CheckoutController(JdbcTemplate jdbc, AuditService audit, Partner supplier) {
    this.jdbc = jdbc;
    this.audit = audit;
    this.supplier = supplier;
  }

  @GetMapping("/sales")
  @Transactional(readOnly = true)
  public int sales(int millis) {
    String query = "select count(*) from product, pg_sleep(?)";
    return jdbc.queryForObject(query, Integer.class, millis / 1000.0);
  }

  @GetMapping("/reserve")
  @Transactional
  public int reserve() {
    return jdbc.update("update product set stock = stock - 1 where id = 7");
  }

  /** Has one connection, and the audit record needs a second. */
  @GetMapping("/order")
  @Transactional
  public void placeOrder() {
    jdbc.execute("select pg_sleep(0.5)");
    try (Journal entry = Journal.begin("audit")) {
      audit.record("order");
    }
  }

  /** Keeps the product's row locked while it calls the supplier. */
  @GetMapping("/restock")
  @Async
  @Transactional
  public void restock(String partner) {
    jdbc.update("update product set stock = stock + 100 where id = 7");
    supplier.ask(partner);
  }
}
