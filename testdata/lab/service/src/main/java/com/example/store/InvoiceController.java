package com.example.store;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Journal;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class InvoiceController {
  /** Not a bean, so nothing shuts it down when the context closes. */
  private final ExecutorService mailer = Executors.newFixedThreadPool(1, InvoiceController::thread);

  private static Thread thread(Runnable worker) {
    Thread thread = new Thread(worker, "invoice-mailer");
    thread.setDaemon(false);
    return thread;
  }

  InvoiceController() {
    mailer.execute(() -> Journal.begin("mailer"));
  }

  @GetMapping("/invoice")
  void send() {
    mailer.execute(() -> LoggerFactory.getLogger(InvoiceController.class).info("invoice sent"));
  }
}
