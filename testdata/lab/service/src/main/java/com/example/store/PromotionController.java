package com.example.store;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import lab.Journal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PromotionController {
  private final Map<String, CompletableFuture<String>> loads = new ConcurrentHashMap<>();
  private final Partner campaigns;

  PromotionController(Partner campaigns) {
    this.campaigns = campaigns;
  }

  /** Concurrent requests share one load. If it throws, its future is never completed. */
  @GetMapping("/promotion")
  String promotion(String percent, String partner) {
    CompletableFuture<String> mine = new CompletableFuture<>();
    CompletableFuture<String> running = loads.putIfAbsent("sale", mine);
    if (running != null) {
      try (Journal entry = Journal.begin("join")) {
        return running.join();
      }
    }
    String offer = Integer.parseInt(percent) + "% off " + campaigns.ask(partner);
    loads.remove("sale");
    mine.complete(offer);
    return offer;
  }
}
