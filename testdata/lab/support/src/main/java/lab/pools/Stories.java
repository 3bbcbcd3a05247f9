package lab.pools;

import static lab.pools.Lender.CAPACITY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import lab.Lab;
import lab.Truth;

/** The ways in which any pool hangs. The setting "story" chooses one. */
public final class Stories {
  private static final int LATECOMERS = 2;
  private static final boolean TIMED = Lender.MAX_WAIT >= 0;
  private static final String STORY = Lab.setting("story");

  private final Lender pool;

  private Stories(Lender pool) {
    this.pool = pool;
  }

  public static boolean is(String story) {
    return STORY.equals(story);
  }

  public static void tell(Lender pool) throws Exception {
    tell(pool, null);
  }

  /** {@code sibling} is another route or key. The two together may lend only {@code CAPACITY}. */
  public static void tell(Lender pool, Lender sibling) throws Exception {
    Stories stories = new Stories(pool);
    if (!is("stuck-creation") && !is("refused")) {
      stories.startFormerBorrower();
    }
    Truth truth = stories.play(sibling);
    if (Lab.flag("unprovable")) {
      truth.unprovable();
    }
    if (Lab.flag("likely")) {
      truth.likely();
    }
  }

  private Truth play(Lender sibling) throws Exception {
    switch (STORY) {
      case "nested":
        return nested(pool);
      case "shared-limit":
        return nested(sibling);
      case "leak":
        return leak();
      case "stuck-holders":
        return stuckHolders();
      case "stuck-creation":
        return stuckCreation();
      case "stuck-return":
        return stuckReturn();
      case "refused":
        return refused();
      case "suspended":
        return suspended();
      case "closed":
        return closed();
      case "saturated":
        return saturated();
      case "listener":
        return listener();
      case "healthy":
        return healthy();
      default:
        throw new IllegalArgumentException("no story is called " + STORY);
    }
  }

  private static Object hold(Lender lender, Lab.Work work) throws Exception {
    lender.ledger.asking();
    Object closed =
        lender.with(
            () -> {
              lender.ledger.received();
              work.run();
            });
    lender.ledger.returned();
    return closed;
  }

  private void lookUp() throws Exception {
    hold(pool, () -> {});
  }

  /** It will finish, so taking it for a holder would hide the hang. */
  private void startFormerBorrower() throws InterruptedException {
    CountDownLatch returned = new CountDownLatch(1);
    Lab.start(
        "report-writer",
        () -> {
          Object kept = hold(pool, () -> {});
          if (Lab.flag("unwrapped")) {
            kept = null; // The pool lends this very object again, and keeping it would be holding it.
          }
          returned.countDown();
          Lab.workSlowly();
          System.out.println(kept);
        });
    returned.await();
  }

  private void addLatecomers(int waitingAlready) {
    Lab.start("lookup", LATECOMERS, this::lookUp);
    pool.ledger.awaitWaiters(waitingAlready + LATECOMERS);
  }

  private Truth nested(Lender inner) {
    CountDownLatch allHolding = new CountDownLatch(CAPACITY);
    Lab.Work audit =
        () -> {
          Lab.meet(allHolding);
          hold(inner, () -> {});
        };
    Thread[] orders = Lab.start("order", CAPACITY, () -> hold(pool, audit));
    inner.ledger.awaitWaiters(CAPACITY);
    addLatecomers(inner == pool ? CAPACITY : 0);
    String story = "Three orders take all that the pool may lend and each borrows again; two lookups queue.";
    if (TIMED) {
      return Truth.verdict("starvation", story).cause("timed-deadlock", orders);
    }
    return Truth.verdict("deadlock", story).cause("deadlock", orders).waitersNeverProceed();
  }

  private Truth leak() throws Exception {
    ExecutorService workers = Executors.newFixedThreadPool(CAPACITY, Lab.named("web", new ArrayList<>()));
    for (int i = 0; i < CAPACITY; i++) {
      workers.submit(Lab.task(this::forget)).get();
    }
    for (int i = 0; i < CAPACITY; i++) {
      workers.execute(Lab.task(this::lookUp));
    }
    pool.ledger.awaitWaiters(CAPACITY);
    Truth truth = Truth.verdict("leak", "Finished requests never returned their loans, and later ones wait.");
    return TIMED ? truth.cause("leak") : truth.cause("leak").waitersNeverProceed();
  }

  private void forget() throws Exception {
    pool.lose();
    pool.ledger.received();
    pool.ledger.leaked();
  }

  private Truth stuckHolders() {
    Thread[] queries = Lab.start("query", CAPACITY, () -> pool.stall(pool.ledger::received));
    pool.ledger.awaitInUse(CAPACITY);
    Lab.awaitInside(".read", queries);
    addLatecomers(0);
    return Truth.verdict("stall", "The server does not answer three holders, whose reads have no timeout.")
        .cause("stuck-holders", queries);
  }

  /** "openers" is how many borrowers log in themselves, and "creators" how many threads do in all. */
  private Truth stuckCreation() {
    int openers = Lab.number("openers", 0);
    Lab.awaitInside(pool.loggingIn(), Lab.start("opener", openers, () -> pool.with(() -> {})));
    addLatecomers(0);
    Lab.awaitSteady("the logins", () -> threadsLoggingIn().length == Lab.number("creators", openers));
    return Truth.verdict("stall", "The server accepts connections but answers no login, so the pool stays empty.")
        .cause("stuck-creation", threadsLoggingIn());
  }

  private Thread[] threadsLoggingIn() {
    List<Thread> found = new ArrayList<>();
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (Arrays.toString(stack).contains(pool.loggingIn() + "(")) {
                found.add(thread);
              }
            });
    return found.toArray(new Thread[0]);
  }

  private Truth stuckReturn() {
    CountDownLatch allHolding = new CountDownLatch(CAPACITY);
    Thread[] closers = Lab.start("closer", CAPACITY, () -> pool.stallInReturn(() -> Lab.meet(allHolding)));
    Lab.awaitInside(".read", closers);
    addLatecomers(0);
    return Truth.verdict("stall", "The server stops answering while three threads give their loans back.")
        .cause("stuck-holders", closers)
        .likely();
  }

  private Truth refused() throws InterruptedException {
    addLatecomers(0);
    Thread.sleep(3000); // Until the pauses between attempts are far longer than the attempts.
    return Truth.verdict("stall", "The server refuses each login, so the pool stays empty.")
        .cause("stuck-creation")
        .likely();
  }

  private Truth suspended() throws Exception {
    pool.halt();
    addLatecomers(0);
    return Truth.verdict("stall", "The pool was suspended and never resumed.").cause("stopped-pool").likely();
  }

  private Truth closed() throws Exception {
    saturated();
    pool.halt();
    pool.ledger.discard();
    return Truth.verdict("stall", "The pool was closed under its waiters.").cause("stopped-pool");
  }

  private Truth saturated() {
    Thread[] exports = Lab.start("export", CAPACITY, () -> hold(pool, Lab::workSlowly));
    pool.ledger.awaitInUse(CAPACITY);
    addLatecomers(0);
    return Truth.verdict("starvation", "Three exports that will finish have all the loans, and two lookups queue.")
        .cause("saturation", exports);
  }

  private Truth listener() {
    Lab.Work listen =
        () -> {
          pool.ledger.received();
          Lab.workSlowly();
        };
    Thread[] listeners = Lab.start("export", 1, () -> pool.withInnerOnly(listen));
    pool.ledger.awaitInUse(1);
    Lab.awaitParked(listeners);
    return Truth.verdict("healthy", "A thread keeps only the driver's connection of its loan, and nobody waits.");
  }

  private Truth healthy() throws Exception {
    ExecutorService workers = Executors.newFixedThreadPool(CAPACITY, Lab.named("web", new ArrayList<>()));
    for (int i = 0; i < 4 * CAPACITY; i++) {
      workers.submit(Lab.task(this::lookUp)).get();
    }
    int reserved = pool.ledger.inUse();
    Thread[] exports = Lab.start("export", CAPACITY - 1, () -> hold(pool, Lab::workSlowly));
    pool.ledger.awaitInUse(reserved + CAPACITY - 1);
    Lab.awaitParked(exports);
    return Truth.verdict("healthy", "Two exports hold loans, others have returned theirs, and nobody waits.");
  }
}
