package com.example.shop;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import lab.Lab;
import redis.clients.jedis.Jedis;

/** Lists connections for a metrics thread, which looks at them and never returns one. */
final class Registry {
  static final Registry INSTANCE = new Registry();
  static final List<Jedis> EVERY_CONNECTION = new CopyOnWriteArrayList<>();

  final List<Jedis> tracked = new CopyOnWriteArrayList<>();

  /** The reporter is the only thread that has the list in a local. */
  static void startReporter(List<Jedis> connections) {
    Lab.awaitParked(Lab.start("metrics-reporter", () -> report(connections)));
  }

  void startReporter() {
    Lab.awaitParked(Lab.start("metrics-reporter", this::report));
  }

  private void report() {
    while (true) {
      Lab.workSlowly();
      System.out.println("connections: " + tracked.size());
    }
  }

  private static void report(List<Jedis> connections) {
    while (true) {
      Lab.workSlowly();
      System.out.println("connections: " + connections.size());
    }
  }
}
