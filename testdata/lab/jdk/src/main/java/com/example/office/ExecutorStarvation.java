package com.example.office;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** Every worker of an executor waits for a task that is queued behind it. */
public final class ExecutorStarvation {
  private static final int WORKERS = 2;

  private final CountDownLatch allBusy = new CountDownLatch(WORKERS);
  private final ExecutorService documents;
  private final ExecutorService charts;

  private ExecutorStarvation(List<Thread> workers) {
    documents = Executors.newFixedThreadPool(WORKERS, Lab.named("document", workers));
    charts = Executors.newFixedThreadPool(WORKERS, Lab.named("chart", workers));
  }

  private CompletableFuture<String> page() {
    return CompletableFuture.supplyAsync(() -> "page", documents);
  }

  private Object render() throws Exception {
    Lab.meet(allBusy);
    switch (Lab.setting("wait")) {
      case "future":
        return documents.submit(() -> "page").get();
      case "then-apply":
        return page().thenApply(String::trim).thenApply(String::length).join();
      case "all-of":
        return CompletableFuture.allOf(page(), page().thenApply(String::trim), page()).get();
      case "other-executor":
        return CompletableFuture.supplyAsync(() -> page().join(), charts).thenApply(String::trim).join();
      default:
        throw new IllegalArgumentException(Lab.setting("wait"));
    }
  }

  public static void main(String[] args) {
    List<Thread> workers = new ArrayList<>();
    ExecutorStarvation office = new ExecutorStarvation(workers);
    Thread[] callers = Lab.start("request", WORKERS + 1, () -> office.documents.submit(office::render).get());
    int expected = Lab.setting("wait").equals("other-executor") ? 2 * WORKERS : WORKERS;
    Lab.await("the workers", () -> workers.size() == expected);
    Lab.awaitParked(callers);
    Thread[] stuck = workers.toArray(new Thread[0]);
    Lab.awaitParked(stuck);
    Truth.verdict("deadlock", "Every worker waits for a task that needs a free worker, and callers wait for them.")
        .deadlocked(stuck)
        .blocked(callers);
  }
}
