package lab;

import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The program's own record of one pool (or route, or key): who waits and who holds. It has no
 * reference to the pool or its connections and takes no lock, so it is no evidence in a dump.
 */
public final class Ledger {
  private final String kind;
  private final String endpoint;
  private final int capacity;
  private final long maxWaitMillis;
  private final AtomicInteger leaked = new AtomicInteger();
  private final AtomicInteger queued = new AtomicInteger();
  final ConcurrentNavigableMap<String, Integer> holders = new ConcurrentSkipListMap<>();
  final ConcurrentNavigableMap<String, WeakReference<Thread>> waiters = new ConcurrentSkipListMap<>();

  /** A new ledger is part of the truth. No timeout is -1. */
  public Ledger(String kind, String endpoint, int capacity, long maxWaitMillis) {
    this.kind = kind;
    this.endpoint = endpoint;
    this.capacity = capacity;
    this.maxWaitMillis = maxWaitMillis;
    Truth.LEDGERS.add(this);
  }

  /** The current thread is a waiter during the call, and a holder after it. */
  public <T> T borrow(Callable<T> call) throws Exception {
    asking();
    try {
      T borrowed = call.call();
      received();
      return borrowed;
    } finally {
      stoppedAsking();
    }
  }

  public void asking() {
    waiters.put(me(), new WeakReference<>(Thread.currentThread()));
  }

  public void stoppedAsking() {
    waiters.remove(me());
  }

  public void received() {
    stoppedAsking();
    holders.merge(me(), 1, Integer::sum);
  }

  public void returned() {
    holders.compute(me(), (name, count) -> count == 1 ? null : count - 1);
  }

  /** The current thread has dropped a loan without returning it. */
  public void leaked() {
    returned();
    leaked.incrementAndGet();
  }

  /** The current thread has passed a loan to a task that is waiting in a queue. */
  public void handedToQueuedTask() {
    returned();
    queued.incrementAndGet();
  }

  /** The pool is gone, and its figures with it. */
  public void discard() {
    Truth.LEDGERS.remove(this);
  }

  public int inUse() {
    return leaked.get() + queued.get() + holders.values().stream().mapToInt(count -> count).sum();
  }

  public void awaitInUse(int count) {
    Lab.await(count + " loans of " + endpoint, () -> inUse() == count);
  }

  /** Waits until exactly this many threads are parked in the pool. */
  public void awaitWaiters(int count) {
    Lab.awaitSteady(count + " waiters on " + endpoint, () -> parkedWaiters() == count);
  }

  public long parkedWaiters() {
    return waiters.values().stream().map(WeakReference::get).filter(Lab::isParked).count();
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("kind", kind);
    json.put("endpoint", endpoint);
    json.put("capacity", capacity);
    json.put("in_use", inUse());
    json.put("leaked", leaked.get());
    json.put("max_wait_ms", maxWaitMillis);
    json.put("waiters", waiters.keySet());
    json.put("holders", holders);
    return json;
  }

  private static String me() {
    return Thread.currentThread().getName();
  }
}
