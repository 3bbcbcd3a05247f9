package com.example.store;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import lab.Journal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ThumbnailController {
  /** Makes an executor for each call, and never shuts it down. */
  @GetMapping("/thumbnail")
  String render() throws Exception {
    ExecutorService executor = Executors.newFixedThreadPool(2);
    Journal.begin("executor");
    Future<String> small = executor.submit(() -> "64.png");
    Future<String> large = executor.submit(() -> "256.png");
    return small.get() + " " + large.get();
  }
}
