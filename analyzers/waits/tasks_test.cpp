#include "testing/catch.h"
#include "testing/outcome.h"

// Futures, joins, executors, database locks and carriers.
namespace dumpsleuth::testing {
namespace {

Actor quoter(const Pose& pose = kGetsTask) {
  return Actor("quote", pose, "shop.Quotes.total:20", kInFutureTask).on("part");
}

// The executor's one worker waits for a task that is queued behind it.
StagedJvm with_queued_part(const Cast& cast, const std::string& more = "") {
  return StagedJvm(cast).heap(executor_of({"quote"}, {"part"}) + "part state=0 runner=null;" + more);
}

TEST_CASE("a worker that waits for its own executor's task is a deadlock, unless something else can end the wait") {
  CHECK(outcome(with_queued_part(quoter())) == "deadlock proven [quote]");
  CHECK(outcome(with_queued_part(quoter().timed())) == "timed-deadlock proven [quote]");
  CHECK_FALSE(is_error(with_queued_part(quoter(), "executor corePoolSize=2")));
  CHECK_FALSE(is_error(with_queued_part(quoter(), "part state=2")));
  CHECK(has_gap(with_queued_part(quoter(), "executor maximumPoolSize=2"), Gap::ExecutorMayGrow));
}

TEST_CASE("a future that a timer or a running thread may complete is no proof of a deadlock") {
  const std::string fallback = "fallback juc.ScheduledThreadPoolExecutor$ScheduledFutureTask future=part period=";
  CHECK(outcome(with_queued_part(quoter(), fallback + "0")) == "timed-deadlock proven [quote]");
  CHECK(has_gap(with_queued_part(quoter(), fallback + "1000"), Gap::OtherWakers));
  CHECK(has_gap(with_queued_part(quoter() + Actor("other", kRuns, "shop.Quotes.cancel(part)")), Gap::OtherWakers));
}

TEST_CASE("a future is held by the thread that computes it") {
  const auto with_runner = [](const Pose& pose) {
    const Actor runner = Actor("runner", pose, "shop.Quotes.part", kInFutureTask).on("prices");
    return outcome(StagedJvm(quoter().holds("prices") + runner).heap("part state=0 runner=runner"));
  };
  CHECK(with_runner(kEntersMonitor) == "deadlock proven [quote runner]");
  CHECK(with_runner(kRuns) == "healthy");
}

TEST_CASE("a stage waits for the stage that it depends on") {
  const std::string stages =
      "part result=null; then juc.CompletableFuture$UniApply dep=part src=source executor=null;"
      "source juc.CompletableFuture result=null; task juc.CompletableFuture$AsyncSupply dep=source;";
  const StagedJvm jvm(quoter(kJoinsStage));
  CHECK(outcome(jvm.heap(executor_of({"quote"}, {"task"}) + stages)) == "deadlock proven [quote]");
  CHECK(outcome(jvm.heap(executor_of({"quote"}, {"task"}) + stages +
                         "part stack=limit; limit fn=cancel; cancel juc.CompletableFuture$Canceller")) ==
        "timed-deadlock proven [quote]");
}

TEST_CASE("a join or an awaitTermination under a lock that the other side needs is a deadlock") {
  const Actor worker = Actor("worker", kEntersMonitor, "shop.Store.save", kInExecutor).on("store");
  const Actor joiner = Actor("closer", kJoins, "shop.Store.close").on("worker").holds("store");
  CHECK(outcome(StagedJvm(joiner + worker).heap()) == "deadlock proven [closer worker]");
  CHECK(outcome(StagedJvm(joiner + Actor("worker", kRuns, "shop.Store.save")).heap()) == "healthy");
  const Actor awaiter = Actor("closer", kAwaitsTermination, "shop.Store.close").holds("store");
  CHECK(outcome(StagedJvm(awaiter + worker).heap(executor_of({"worker"}, {}))) == "deadlock proven [closer worker]");
}

TEST_CASE("a main that joins itself keeps the JVM alive") {
  CHECK(outcome(StagedJvm(Actor("main", kJoins, "", kInMain).on("main")).heap()) == "healthy proven");
}

TEST_CASE("tasks or requests wait behind workers that are all taken, though no thread does") {
  const Actor worker("web", kReadsSocket, "shop.Rates.fetch", kInRequest);
  CHECK(outcome(StagedJvm(many(8, worker)).again(10)) == "stuck-holders error [web-*]");
  CHECK(has_gap(StagedJvm(many(8, worker)).again(10), Gap::BacklogUnknown));
  CHECK_FALSE(is_error(StagedJvm(many(8, worker) + Actor("web-9", kAwaitsTask, "", kInExecutor)).again(10)));

  CHECK(outcome(StagedJvm(worker).again(10).heap(executor_of({"web"}, {"next"}))) == "stuck-holders error [web]");
  CHECK_FALSE(is_error(StagedJvm(worker).again(10).heap(executor_of({"web"}, {}))));
}

TEST_CASE("statements that get no answer wait for the one transaction that is held up by something else") {
  const std::string transaction = " org.springframework.transaction.support.TransactionTemplate.execute";
  const Cast updates = many(
      3,
      Actor("web", kReadsSocket, "org.postgresql.jdbc.PgStatement.execute shop.Stock.take" + transaction, kInRequest));
  const StagedJvm jvm =
      StagedJvm(updates + Actor("import", kReadsSocket, "shop.Partner.fetch" + transaction)).again(45);
  CHECK(outcome(jvm) == "stuck-holders error [import]");
  CHECK(has_gap(jvm, Gap::DatabaseLocksUnseen));
  CHECK(has_gap(jvm, Gap::RestsOnGuess));
  CHECK(
      outcome(StagedJvm(updates + Actor("import", kRuns, "shop.Partner.fetch" + transaction).uses(0.001)).again(45)) ==
      "silent-peer error [web-*]");
}

Actor pinned_at_lock() {
  return Actor("pinned", kLocks, "java.lang.VirtualThread.parkOnCarrierThread shop.Stock.move")
      .on("stock")
      .with([](DumpedThread& thread) { thread.is_virtual = true; });
}

// The one carrier is pinned at a lock, which `woken` needs a carrier to release.
StagedJvm with_one_carrier(const std::string& more) {
  return StagedJvm().heap_at(
      0, pinned_at_lock() + Actor("carrier", kCarries),
      "static java.lang.VirtualThread PINNED=5 UNPARKED=9; scheduler juc.ForkJoinPool parallelism=1;"
      "pinned java.lang.VirtualThread state=5 carrierThread=carrier runContinuation=null scheduler=scheduler;"
      "woken java.lang.VirtualThread state=9 carrierThread=null scheduler=scheduler name='woken;"
      "stock exclusiveOwnerThread=woken;" +
          more);
}

TEST_CASE("a lock's owner that needs the carrier which its waiter pins is a deadlock") {
  CHECK(outcome(with_one_carrier("")) == "pinned-carriers proven [pinned woken]");
  CHECK_FALSE(is_error(with_one_carrier("scheduler parallelism=2")));
}

TEST_CASE("a free lock is taken to be for the woken thread, which is no proof") {
  const StagedJvm jvm = with_one_carrier("stock exclusiveOwnerThread=null; woken parkBlocker=stock");
  CHECK(outcome(jvm) == "pinned-carriers error [pinned woken]");
  CHECK(has_gap(jvm, Gap::WakerInferred));
  CHECK(bases_of(jvm).contains(Basis::Derived));
}

TEST_CASE("a spare carrier may yet be put to use") {
  const StagedJvm jvm =
      with_one_carrier("spare jdk.internal.misc.CarrierThread pool=scheduler").with_heap([](FactHeap& heap) {
        for (const auto& [id, facts] : heap.objects()) {
          if (facts.type != nullptr && facts.type->name.ends_with("CarrierThread")) heap.thread(id);
        }
      });
  CHECK(has_gap(jvm, Gap::ExecutorMayGrow));
}

TEST_CASE("dumps alone only suggest that the carriers are all taken") {
  const Actor carrier("carrier", kCarries);
  CHECK(has_gap(StagedJvm(many(2, carrier)).again(45), Gap::CarriedThreadsUnlisted));
  const Actor woken = Actor("woken", kRuns, "shop.Stock.count").owns("stock").with([](DumpedThread& thread) {
    thread.is_virtual = true;
  });
  const StagedJvm listed(pinned_at_lock() + carrier + woken);
  CHECK(outcome(listed) == "pinned-carriers error [pinned woken]");
  CHECK(has_gap(listed, Gap::CarrierQueueUnknown));
  CHECK(has_gap(listed, Gap::RestsOnGuess));
}

TEST_CASE("carriers that keep the same virtual threads on hardly any CPU are pinned, though these wake now and then") {
  const auto using_cpu = [](double share) {
    const Actor carrier = Actor("carrier", kCarries).uses(share);
    return thrice(many(2, carrier)).with_dumps([](ThreadDump& dump) {
      for (DumpedThread& thread : dump.threads) thread.carried_id = thread.id.value_or(0) + 100;
    });
  };
  CHECK(outcome(using_cpu(0.001)) == "stuck-holders error [carrier-*]");
  CHECK_FALSE(has_gap(using_cpu(0.001), Gap::SameCallUnconfirmed));
  CHECK_FALSE(is_error(using_cpu(0.3)));
}

TEST_CASE("a lock that nobody is seen to own is guessed to be for an unmounted thread in its queue") {
  const Actor queued = Actor("queued", kLocks, "shop.Stock.count").on("stock").with([](DumpedThread& thread) {
    thread.is_virtual = true;
  });
  const StagedJvm jvm(pinned_at_lock() + Actor("carrier", kCarries) + queued);
  CHECK(outcome(jvm) == "pinned-carriers error [pinned queued]");
  CHECK(bases_of(jvm) == std::set{Basis::Guessed});
}

TEST_CASE("a pinned thread's task needs a carrier, and the other carrier is taken by one that seems to run") {
  const auto is_virtual = [](DumpedThread& thread) { thread.is_virtual = true; };
  const Actor provider =
      Actor("provider", kGetsTask, "shop.Module.provide org.wire.Once.get:47").with(is_virtual).holds("once");
  const Actor blocked = Actor("blocked", kRuns, "org.wire.Once.get:44 shop.Web.post").with([](DumpedThread& thread) {
    thread.is_virtual = true;
    thread.state = ThreadState::Unknown;
  });
  const auto carrying = [](std::size_t carriers) {
    return [carriers](ThreadDump& dump) {
      dump.shows_monitors = false;
      for (std::size_t index = 0; index < carriers; ++index)
        dump.threads[index + 2].carried_id = dump.threads[index].id;
    };
  };
  const StagedJvm jvm =
      StagedJvm(provider + blocked + many(2, Actor("carrier", kCarries))).again(45).without_cpu_times();
  CHECK(outcome(jvm.with_dumps(carrying(2))) == "pinned-carriers error [blocked provider]");
  CHECK_FALSE(outcome(jvm.with_dumps(carrying(1))).starts_with("pinned-carriers"));
}

}  // namespace
}  // namespace dumpsleuth::testing
