package com.example.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShippingController {
  private final ExecutorService lookups = Executors.newFixedThreadPool(8);
  private final Partner carriers;

  ShippingController(Partner carriers) {
    this.carriers = carriers;
  }

  @GetMapping("/shipping")
  String quote(String partner) {
    return carriers.ask(partner);
  }

  /** Asks two carriers at once. */
  @GetMapping("/compare")
  String compare(String partner) {
    CompletableFuture<String> road = CompletableFuture.supplyAsync(() -> quote(partner), lookups);
    CompletableFuture<String> air = CompletableFuture.supplyAsync(() -> quote(partner), lookups);
    return road.thenCombine(air, String::concat).join();
  }
}
