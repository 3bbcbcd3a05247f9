package com.example.store;

import java.util.HashMap;
import java.util.Map;
import lab.Journal;
import lab.Lab;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** A shop on Tomcat, HikariCP and Lettuce. The requests that it gets decide whether it hangs. */
@EnableAutoConfiguration
@EnableScheduling
@EnableAsync
@Import({
  AddressController.class, AuditService.class, CatalogController.class, CheckoutController.class,
  ExchangeRates.class, InvoiceController.class, OutboxRelay.class, Partner.class,
  PaymentController.class, PromotionController.class, RequestJournal.class,
  ShippingController.class, SitemapController.class, ThumbnailController.class
})
public class Store {
  public static void main(String[] args) {
    try (Journal entry = Journal.begin("start")) {
      SpringApplication application = new SpringApplication(Store.class);
      application.setDefaultProperties(properties());
      JdbcTemplate jdbc = application.run(args).getBean(JdbcTemplate.class);
      jdbc.execute("create table product as select n id, 1000000 stock from generate_series(1, 50) n");
      jdbc.execute("create table audit(what text)");
      CollectorAppender.installIfConfigured();
    }
  }

  private static Map<String, Object> properties() {
    String database = "jdbc:postgresql://" + Lab.LOOPBACK + ":" + Lab.setting("postgresql.port");
    Map<String, Object> properties = new HashMap<>();
    properties.put("server.address", Lab.LOOPBACK);
    properties.put("server.port", Lab.number("service.port"));
    properties.put("server.tomcat.threads.max", Lab.number("workers"));
    properties.put("management.server.address", Lab.LOOPBACK);
    properties.put("management.server.port", Lab.number("management.port"));
    properties.put("management.endpoints.web.exposure.include", "threaddump,shutdown");
    properties.put("management.endpoint.shutdown.access", "unrestricted");
    properties.put("spring.datasource.url", database + "/postgres");
    properties.put("spring.datasource.username", "lab");
    properties.put("spring.datasource.hikari.connection-timeout", Lab.LONG_MILLIS);
    properties.put("spring.data.redis.host", Lab.LOOPBACK);
    properties.put("spring.data.redis.port", Lab.number("redis.port"));
    properties.put("spring.data.redis.password", Lab.SECRET);
    properties.put("spring.data.redis.timeout", Lab.LONG_MILLIS);
    properties.put("spring.data.redis.repositories.enabled", false);
    return properties;
  }
}
