#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

Actor borrower(std::string_view locals = "") {
  return {"web", kBorrows, fmt::format("shop.Orders.place:30({})", locals), kInRequest};
}

Actor auditor(std::string_view locals = "") {
  return {"audit", kSleeps, fmt::format("shop.Audit.check:9({})", locals), kInExecutor};
}

// A pool of one, whose loan is in a box.
StagedJvm with_full_pool(const Cast& cast, const std::string& more = "") {
  return StagedJvm(cast).heap(pool_lending({"connection"}, 1) + "box shop.Box open=connection;" + more);
}

TEST_CASE("who has the loan decides what a wait for a full pool is") {
  CHECK(outcome(with_full_pool(borrower("box") + auditor())) == "deadlock proven [web]");
  CHECK(outcome(with_full_pool(borrower() + auditor("box"))) == "saturation warning [audit]");
  CHECK(outcome(with_full_pool(borrower() + auditor())) == "leak proven []");
}

TEST_CASE("a loan that a running thread can reach too is no proof") {
  const StagedJvm jvm = with_full_pool(borrower("connection") + auditor("outer"), "outer inner=box");
  CHECK(outcome(jvm) == "deadlock error [web]");
  CHECK(has_gap(jvm, Gap::LoanHasRivals));
  CHECK(bases_of(jvm) == std::set{Basis::Derived});
}

TEST_CASE("what a static field or two threads share is held by neither") {
  for (const StagedJvm& jvm : {with_full_pool(borrower("box") + auditor(), "static shop.Registry ALL=box"),
                               with_full_pool(borrower("box") + auditor("box"))}) {
    CHECK(outcome(jvm) == "leak error []");
    CHECK(has_gap(jvm, Gap::LoanStillKept));
  }
}

TEST_CASE("a virtual thread at work, of which the heap shows no locals, may have the loan") {
  const StagedJvm jvm = with_full_pool(
      borrower(),
      "static java.lang.VirtualThread TIMED_PARKED=6;"
      "task java.lang.VirtualThread tid=90 state=6 carrierThread=null runContinuation=null parkBlocker=null");
  CHECK_FALSE(is_error(jvm));
}

TEST_CASE("a connection's own reader has not borrowed it") {
  const Actor reader("reader", kReadsSocket, "shop.ConnectionReader.run(connection)");
  CHECK(outcome(with_full_pool(borrower() + reader)) == "leak error []");
  CHECK(outcome(with_full_pool(borrower() + reader + auditor("box"))) == "saturation warning [audit]");
}

TEST_CASE("a loan that is seen nowhere is with a virtual thread which needs the carrier that its waiter pins") {
  const auto with_carriers = [](int carriers) {
    const Actor pinned = borrower().with([](DumpedThread& thread) { thread.is_virtual = true; });
    return StagedJvm().heap_at(
        0, pinned + Actor("carrier", kCarries),
        pool_lending({"connection"}, 1) +
            "static java.lang.VirtualThread PINNED=5 UNPARKED=9;"
            "web java.lang.VirtualThread state=5 carrierThread=carrier runContinuation=null scheduler=scheduler;"
            "woken java.lang.VirtualThread state=9 carrierThread=null runContinuation=null scheduler=scheduler;" +
            fmt::format("scheduler juc.ForkJoinPool parallelism={}", carriers));
  };
  CHECK(outcome(with_carriers(1)) == "pinned-carriers error [web]");
  CHECK_FALSE(is_error(with_carriers(2)));
}

TEST_CASE("unknown referrers are not absent ones") {
  const StagedJvm jvm = with_full_pool(borrower()).with_heap(forget_referrers);
  CHECK(outcome(jvm) == "leak error []");
  CHECK(has_gap(jvm, Gap::LoanUntraced));
}

TEST_CASE("a loan is lost only where the heap shows every thread's locals") {
  const StagedJvm jvm = with_full_pool(borrower());
  const auto is_held_back_by = [](const StagedJvm& near_miss, Gap gap) {
    return !outcome(near_miss).starts_with("leak") && has_gap(near_miss, gap);
  };
  CHECK(is_held_back_by(jvm.with_heap(drop_locals), Gap::HeapWithoutLocals));
  CHECK(is_held_back_by(jvm.with_heap(list_some_threads), Gap::LoanHoldersUnknown));
  CHECK(
      is_held_back_by(with_full_pool(borrower(),
                                     "static java.lang.VirtualThread PARKED=4;"
                                     "hidden java.lang.VirtualThread state=4 carrierThread=null runContinuation=null"),
                      Gap::VirtualLocalsHidden));
}

TEST_CASE("a loan that seems lost may be in a thread's registers") {
  const auto lent_at = [](std::int64_t ms_before_heap) {
    return with_full_pool(borrower(),
                          fmt::format("connection-record lastBorrowTime={}", 1'800'000'001'000 - ms_before_heap));
  };
  CHECK(has_gap(lent_at(5), Gap::LoanJustMade));
  CHECK(outcome(lent_at(60'000)) == "leak proven []");
  const Actor nested("web", kBorrows, "shop.Orders.place:30 shop.Bundle.each shop.Orders.place:35", kInRequest);
  CHECK(has_gap(with_full_pool(nested), Gap::LoanMayBeInRegisters));
}

TEST_CASE("a loan behind an object that a queued task has too is no proof") {
  const StagedJvm jvm = with_full_pool(borrower("connection") + auditor(),
                                       executor_of({"audit"}, {"task"}) + "task shop.Task open=connection");
  CHECK(outcome(jvm) == "deadlock error [web]");
  CHECK(has_gap(jvm, Gap::LoanBehindSharedObject));
}

TEST_CASE("a search that gives up calls no loan lost") {
  constexpr int kWidth = 100'000;
  const StagedJvm jvm = with_full_pool(borrower("journal") + many(400, auditor()), "journal java.lang.Object[] filler")
                            .with_heap(forget_referrers)
                            .with_heap([](FactHeap& heap) {
                              for (const auto& [id, facts] : heap.objects()) {
                                if (facts.type != nullptr && facts.type->name == "java.lang.Object[]") {
                                  heap.object(id).elements.resize(kWidth, facts.elements.front());
                                }
                              }
                            });
  CHECK_FALSE(outcome(jvm).starts_with("leak"));
  CHECK(has_gap(jvm, Gap::SearchCutShort));
  Evidence evidence = jvm.evidence();
  evidence.heaps.back() = summarize_heap(evidence);
  CHECK_FALSE(outcome(analyze(evidence)).starts_with("leak"));
}

TEST_CASE("a pool that is not fully known says what it lacks") {
  const StagedJvm jvm(borrower("connection"));
  CHECK(has_gap(jvm, Gap::PoolNeedsHeap));
  CHECK(has_gap(jvm.heap(), Gap::PoolLayoutUnknown));
  CHECK(has_gap(jvm.heap().with_heap(list_some_threads), Gap::PoolNotInHeapEvidence));
  CHECK(has_gap(with_full_pool(borrower("connection"), "pool maxTotal=?"), Gap::PoolFiguresMissing));
}

TEST_CASE("loans that are only inferred must add up") {
  const std::string inferred =
      "connection-record state=?; pool-map baseCount=1; first shop.Entry key=pool value=connection;";
  CHECK(outcome(with_full_pool(borrower("connection"), inferred)) == "deadlock proven [web]");
  CHECK(has_gap(with_full_pool(borrower("connection,other"), inferred + "second shop.Entry key=pool value=other"),
                Gap::LoansMiscounted));
}

TEST_CASE("a pool that takes its loans back is not deadlocked for good") {
  const std::string evicts = "pool abandonedConfig=config evictor=evictor; config removeAbandonedOnMaintenance=";
  CHECK(outcome(with_full_pool(borrower("connection"), evicts + "0")) == "deadlock proven [web]");
  CHECK(outcome(with_full_pool(borrower("connection"), evicts + "1")) == "timed-deadlock proven [web]");
}

TEST_CASE("a lost loan is a leak while the pool still has room") {
  CHECK(outcome(StagedJvm(auditor()).heap(pool_lending({"connection"}, 8))) == "leak proven []");
  CHECK(outcome(StagedJvm(auditor("connection")).heap(pool_lending({"connection"}, 8))) == "healthy");
  CHECK(outcome(StagedJvm(auditor()).heap(pool_lending({"connection"}, 8) + "static shop.Db SHARED=connection")) ==
        "healthy");
}

TEST_CASE("waiters of a pool that has room have missed their wake-up, if two captures show them") {
  const std::string empty = pool_lending({}, 2);
  CHECK(outcome(StagedJvm(borrower()).heap(empty)) == "lost-wakeup proven [web]");
  CHECK(has_gap(StagedJvm().heap_at(0, borrower(), empty), Gap::BetweenSteps));
  CHECK(has_gap(StagedJvm(borrower().timed()).heap(empty), Gap::BetweenSteps));
  const Actor holder("other", kReadsWithTimeout, "shop.Orders.place:35(connection)", kInRequest);
  CHECK(has_gap(StagedJvm(borrower() + holder).heap(pool_lending({"connection"}, 2)), Gap::HolderMayReturn));
}

TEST_CASE("a pool that is filled in the background may be between two attempts") {
  const Actor waiter("web", parked("com.zaxxer.hikari.util.ConcurrentBag.borrow(pool)", kConditionClass),
                     "shop.Orders.place", kInRequest);
  const StagedJvm jvm = StagedJvm(waiter).heap(
      "pool com.zaxxer.hikari.pool.HikariPool connectionBag=bag poolState=0 config=config connectionTimeout=30000;"
      "bag sharedList=entries closed=0; entries java.lang.Object[]; config maxPoolSize=2");
  CHECK(outcome(jvm) == "stuck-creation error []");
  CHECK(has_gap(jvm, Gap::BetweenSteps));
}

TEST_CASE("a connection that is slow to open is an error once it lasts or several wait") {
  const Actor creator("opener", kReadsSocket,
                      "org.apache.commons.pool2.impl.GenericObjectPool.create shop.Orders.place", kInRequest);
  CHECK(outcome(StagedJvm(creator + borrower())) == "stuck-creation warning [opener]");
  CHECK(outcome(StagedJvm(creator + many(3, borrower()))) == "stuck-creation error [opener]");
  CHECK(outcome(StagedJvm(creator + borrower()).again(2)) == "stuck-creation error [opener]");
  CHECK(has_gap(StagedJvm(creator + borrower()), Gap::PeerMayAnswer));
}

TEST_CASE("without a heap, a leak is no default and a holder is only guessed") {
  CHECK(outcome(StagedJvm(many(3, borrower()))) == "unexplained-wait error []");
  const StagedJvm busy(many(3, borrower()) + Actor("other", kRuns, "shop.Orders.place:35", kInRequest));
  CHECK(outcome(busy) == "saturation warning [other]");
  CHECK(has_gap(busy, Gap::RestsOnGuess));
  CHECK(bases_of(busy) == std::set{Basis::Guessed});
}

TEST_CASE("under load a full pool and its queue are no hang") {
  const Actor holder("web-99", kReadsSocket, "shop.Orders.place:35", kInRequest);
  const StagedJvm jvm(many(30, borrower()) + holder);
  CHECK(outcome(jvm) == "saturation warning [web-*]");
  CHECK(outcome(StagedJvm(borrower() + holder).again(5)) == "stuck-holders error [web-*]");
}

TEST_CASE("a pool that keeps no list of its loans proves nothing about them") {
  const Actor waiter("web", kAwaitsNotify,
                     "org.apache.commons.pool.impl.GenericObjectPool.borrowObject(pool) shop.Orders.place", kInRequest);
  CHECK(has_gap(StagedJvm(waiter).heap("pool org.apache.commons.pool.impl.GenericObjectPool _maxActive=1 _numActive=1 "
                                       "_whenExhaustedAction=1 _factory=null _evictor=null"),
                Gap::LoansNotListed));
}

TEST_CASE("that the known holders are all that there are is a guess, while some loans are not shown") {
  const StagedJvm jvm =
      StagedJvm(Actor("web", kBorrows, "shop.Orders.place:30(first) shop.Bundle.each shop.Orders.place:35", kInRequest))
          .heap(pool_lending({"first", "second"}, 2))
          .with_heap(list_some_threads);
  CHECK(outcome(jvm) == "deadlock error [web]");
  CHECK(has_gap(jvm, Gap::RestsOnGuess));
}

TEST_CASE("a worker that rests with a loan has leaked it") {
  const Cast cast = borrower() + Actor("worker", kAwaitsTask, "", kInExecutor);
  CHECK(outcome(with_full_pool(cast, "worker threadLocals=box")) == "leak error [worker]");
}

TEST_CASE("a pool of no size is not a leak") {
  CHECK(outcome(StagedJvm(borrower()).heap(pool_lending({}, 0))) == "unexplained-wait error []");
}

TEST_CASE("a thread that waits with a timeout behind a deadlock is part of it") {
  const Judged judged(with_full_pool(borrower("connection") + borrower().named("late").timed()));
  REQUIRE(judged.analysis.findings.size() == 1);
  CHECK(judged.analysis.findings[0].waiters.size() == 2);
}

TEST_CASE("connections that are being opened for a pool that nobody waits for are an error once they last") {
  const Actor creator("opener", kReadsSocket,
                      "org.apache.commons.pool2.impl.GenericObjectPool.create shop.Orders.place", kInRequest);
  CHECK(outcome(StagedJvm(creator).again(5)) == "stuck-creation error [opener]");
  CHECK(Judged(StagedJvm(creator).again(5)).analysis.findings.size() == 1);
  CHECK(outcome(StagedJvm(many(2, creator)).heap()) == "stuck-creation error [opener-*]");
  CHECK_FALSE(is_error(StagedJvm(creator).heap()));
  CHECK_FALSE(is_error(StagedJvm(many(2, creator))));
  CHECK_FALSE(
      is_error(StagedJvm(Actor("opener", kReadsWithTimeout,
                               "org.apache.commons.pool2.impl.GenericObjectPool.create shop.Orders.place", kInRequest))
                   .again(2)));
}

TEST_CASE("a creator that sleeps between attempts is held up, and one that runs is not") {
  const auto with_creator = [](const Pose& pose) {
    return outcome(StagedJvm(many(3, borrower()) +
                             Actor("opener", pose, "org.apache.commons.pool2.impl.GenericObjectPool.create")));
  };
  CHECK(with_creator(kSleeps) == "stuck-creation error [opener]");
  CHECK(with_creator(kRuns) == "saturation warning [opener]");
}

TEST_CASE("a pool's holders may be where a dump does not look") {
  CHECK(is_error(StagedJvm(Actor("job", kBorrows, "shop.Orders.place"))));
  CHECK(is_error(StagedJvm(Actor("web", kBorrows, "", kInRequest))));
  CHECK_FALSE(is_error(StagedJvm(Actor("library", kBorrows, "io.netty.Client.lease"))));
  CHECK_FALSE(is_error(StagedJvm(borrower() + Actor("VirtualThread-unparker", kAwaitsTask, "", kInExecutor))));
  CHECK_FALSE(is_error(StagedJvm(borrower().uses(0.01)).again(10)));
  CHECK(is_error(StagedJvm(borrower().uses(0.01).timed()).again(10)));
}

TEST_CASE("a waiter beside an idle object is about to wake") {
  CHECK(outcome(StagedJvm().heap_at(0, borrower(), pool_lending({}, 2) + "pool-idle count=1")) == "healthy");
}

TEST_CASE("a lost loan is reported once") {
  CHECK(Judged(with_full_pool(borrower())).analysis.findings.at(0).waiters.size() == 1);
  CHECK(Judged(with_full_pool(borrower())).analysis.findings.size() == 1);
}

TEST_CASE("what a pool may yet do by itself keeps its hang from being proven") {
  CHECK(has_gap(with_full_pool(borrower("connection"), "pool abandonedConfig=config; config removeAbandonedOnBorrow=1"),
                Gap::PoolReclaimsOnBorrow));
  CHECK(has_gap(StagedJvm(borrower()).heap(pool_lending({}, 2) + "pool evictor=evictor minIdle=1"), Gap::PoolRefills));
  const Actor suspended("web", kAcquires, "com.zaxxer.hikari.util.SuspendResumeLock.acquire shop.Orders.place",
                        kInRequest);
  CHECK(has_gap(StagedJvm(suspended.on("sync"))
                    .heap("pool com.zaxxer.hikari.pool.HikariPool connectionBag=bag poolState=1 config=config "
                          "suspendResumeLock=lock;"
                          "bag sharedList=entries closed=0; entries java.lang.Object[]; config maxPoolSize=2; lock "
                          "acquisitionSemaphore=permits; permits sync=sync"),
                Gap::PoolMayResume));
}

TEST_CASE("a bare connection is only likely to be the one whose wrapper was collected") {
  const Actor waiter("web", parked("com.alibaba.druid.pool.DruidDataSource.takeLast", kConditionClass, "not-empty"),
                     "shop.Orders.place", kInRequest);
  const StagedJvm jvm = StagedJvm(waiter + auditor("bare"))
                            .heap(
                                "pool com.alibaba.druid.pool.DruidDataSource poolingCount=0 notEmpty=not-empty "
                                "maxActive=1 activeCount=1; bare org.postgresql.jdbc.PgConnection");
  CHECK(has_gap(jvm, Gap::LoansNotListed));
}

}  // namespace
}  // namespace dumpsleuth::testing
