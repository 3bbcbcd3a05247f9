package com.example.edge;

import java.util.Map;
import lab.Journal;
import lab.Lab;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** A gateway on WebFlux and Reactor Netty. */
@EnableAutoConfiguration
@Import(QuoteController.class)
public class Edge {
  public static void main(String[] args) {
    try (Journal entry = Journal.begin("start")) {
      SpringApplication application = new SpringApplication(Edge.class);
      application.setDefaultProperties(
          Map.of("server.address", Lab.LOOPBACK, "server.port", Lab.number("service.port")));
      application.run(args);
    }
  }
}
