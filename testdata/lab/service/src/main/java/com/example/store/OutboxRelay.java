package com.example.store;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import lab.Journal;
import lab.Lab;
import org.slf4j.LoggerFactory;

/** Forwards events in the background. Its shutdown hook, if it has one, never ends. */
class OutboxRelay {
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private final Thread relay = new Thread(this::forward, "outbox-relay");
  private volatile boolean running = true;

  OutboxRelay() {
    relay.setDaemon(true);
    relay.start();
    if (Lab.flag("hook")) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::flush));
    }
  }

  private void forward() {
    try (Journal entry = Journal.begin("outbox")) {
      while (running) {
        LoggerFactory.getLogger(OutboxRelay.class).info("forwarded {}", events.take());
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Clears the flag, but does not wake the relay from take(). */
  private void flush() {
    running = false;
    try (Journal entry = Journal.begin("outbox")) {
      relay.join();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
