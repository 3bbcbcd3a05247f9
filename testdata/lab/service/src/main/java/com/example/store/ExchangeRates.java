package com.example.store;

import lab.Lab;
import org.springframework.scheduling.annotation.Scheduled;

/** Runs on Spring's one scheduler thread. */
class ExchangeRates {
  private final Partner bank;

  ExchangeRates(Partner bank) {
    this.bank = bank;
  }

  @Scheduled(fixedDelay = 2000)
  void refresh() {
    bank.ask(Lab.setting("rates", "rates"));
  }
}
