package com.example.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PaymentController {
  private final Map<String, Object> merchants = new ConcurrentHashMap<>();
  private final Partner tokens;

  PaymentController(Partner tokens) {
    this.tokens = tokens;
  }

  /** One call at a time for each merchant. On JDK 21 a virtual thread keeps its carrier for it. */
  @GetMapping("/pay")
  String pay(String merchant, String partner) {
    synchronized (merchants.computeIfAbsent(merchant, name -> new Object())) {
      return tokens.ask(partner);
    }
  }
}
