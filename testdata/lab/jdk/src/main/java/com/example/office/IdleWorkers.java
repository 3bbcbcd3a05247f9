package com.example.office;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import lab.Lab;
import lab.Truth;

/** A healthy JVM in which nearly every thread waits with no timeout, for work that has yet to come. */
public final class IdleWorkers {
  private static final List<Object> SERVICES = new ArrayList<>();

  private static void warmUp(ExecutorService executor) throws Exception {
    SERVICES.add(executor);
    for (int i = 0; i < 8; i++) {
      executor.submit(() -> {}).get();
    }
  }

  private static void startExecutors() throws Exception {
    warmUp(Executors.newFixedThreadPool(8));
    warmUp(Executors.newSingleThreadExecutor());
    warmUp(Executors.newCachedThreadPool());
    warmUp(new ForkJoinPool(3));
    ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(3);
    scheduler.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
    warmUp(scheduler);
    SERVICES.add(new Timer("reminders"));
  }

  private static void startConsumers() {
    Lab.awaitParked(Lab.start("deque-consumer", 6, new LinkedBlockingDeque<>()::takeFirst));
    Lab.awaitParked(
        Lab.start("array-consumer", new ArrayBlockingQueue<>(16)::take),
        Lab.start("handoff-consumer", new SynchronousQueue<>()::take),
        Lab.start("transfer-consumer", new LinkedTransferQueue<>()::take),
        Lab.start("priority-consumer", new PriorityBlockingQueue<>()::take),
        Lab.start("delay-consumer", new DelayQueue<>()::take));
  }

  private static void awaitNotify(Object signal) throws InterruptedException {
    synchronized (signal) {
      signal.wait();
    }
  }

  private static void startListeners() throws Exception {
    Lock lock = new ReentrantLock();
    Thread acceptor = Lab.start("acceptor", new ServerSocket(0, 1, InetAddress.getLoopbackAddress())::accept);
    Lab.start("selector", Selector.open()::select);
    Lab.awaitParked(
        Lab.start("log-writer", () -> awaitNotify(new Object())),
        Lab.start("compactor", () -> Locks.with(lock, lock.newCondition()::await)),
        Lab.start("flusher", new Semaphore(0)::acquire),
        Lab.start("event-loop", LockSupport::park),
        Lab.start("shutdown-listener", new CountDownLatch(1)::await),
        Lab.start("server-join", acceptor::join));
  }

  public static void main(String[] args) throws Exception {
    startExecutors();
    startConsumers();
    startListeners();
    Truth.verdict("healthy", "Executors, queue consumers and listeners are all idle.");
  }
}
