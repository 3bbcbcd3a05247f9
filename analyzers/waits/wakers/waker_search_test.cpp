#include "testing/catch.h"
#include "testing/outcome.h"

// Who can end a wait, from a heap. The catalogue knows neither org.wire nor shop.
namespace dumpsleuth::testing {
namespace {

Actor asker(const std::string& name = "web", std::string_view foot = kInRequest) {
  return Actor(name, kAwaitsLatch, "org.wire.Reply.get(reply) shop.Prices.of:20", foot).on("latch");
}

const std::string kReply = "reply org.wire.Reply latch=latch;";
const std::string kPendingReply =
    kReply + "pending java.util.ArrayDeque first=reply; connection org.wire.Connection pending=pending;";

TEST_CASE("a signal that nothing reaches is lost") {
  const StagedJvm jvm = StagedJvm(asker()).heap(kReply);
  CHECK(outcome(jvm) == "lost-signal error [web]");
  CHECK(sign_of(jvm) == Sign::NobodyReaches);
}

TEST_CASE("a signal is lost only where the heap is whole and nothing else leads to it") {
  const StagedJvm jvm = StagedJvm(asker()).heap(kReply);
  const StagedJvm near_misses[] = {
      jvm.with_heap(forget_referrers),
      jvm.with_heap(list_some_threads),
      jvm.with_heap(drop_locals),
      jvm.with_heap(damage_heap),
      StagedJvm(asker()).heap(kReply + "static shop.Prices LAST=reply"),
      StagedJvm(asker().timed()).heap(kReply),
      StagedJvm(asker()).heap(kReply + "limit shop.Limit<java.util.TimerTask reply=reply"),
      StagedJvm(asker()).heap(kReply +
                              "static java.lang.VirtualThread PARKED=4;"
                              "hidden java.lang.VirtualThread state=4 carrierThread=null runContinuation=null")};
  for (const StagedJvm& near_miss : near_misses) {
    INFO(&near_miss - near_misses);
    CHECK(outcome(near_miss) == "suspect warning [web]");
  }
}

TEST_CASE("a weak reference wakes nobody") {
  const Cast cast = asker() + Actor("sweeper", kRuns, "shop.Cache.sweep(entry)");
  CHECK(outcome(StagedJvm(cast).heap(kReply + "entry java.lang.ref.WeakReference referent=reply")) ==
        "lost-signal error [web]");
  CHECK(outcome(StagedJvm(cast).heap(kReply + "entry shop.Entry value=reply")) == "healthy");
}

TEST_CASE("a thread that has the awaited object close by is producing it") {
  const Actor producer = Actor("loader", kEntersMonitor, "shop.Loader.fill(reply)").on("prices");
  const StagedJvm jvm = StagedJvm(asker().holds("prices") + producer).heap(kReply);
  CHECK(outcome(jvm) == "deadlock error [loader web]");
  CHECK(has_gap(jvm, Gap::WakerInferred));
  CHECK(bases_of(jvm).contains(Basis::Derived));
  CHECK_FALSE(has_gap(jvm, Gap::RestsOnGuess));
}

TEST_CASE("a fellow waiter is no waker") {
  CHECK(outcome(StagedJvm(asker("web-1") + asker("web-2")).heap(kReply)) == "lost-signal error [web-*]");
}

TEST_CASE("a callback that waits for what its own dispatcher keeps waits for itself") {
  const Actor callback = asker("dispatch", "org.wire.Connection.run(connection) java.lang.Thread.run");
  CHECK(outcome(StagedJvm(callback).heap(kPendingReply)) == "deadlock error [dispatch]");
  CHECK_FALSE(is_error(StagedJvm(callback).heap(kPendingReply + "pending first=null; static shop.Prices LAST=reply")));
}

TEST_CASE("consumers that wait for room in the queue which their library took the item from wait for themselves") {
  const auto consumers_of = [](std::string_view queue) {
    const std::string calls = fmt::format("shop.Orders.retry:16 org.wire.Consumer.doRun({})", queue);
    return StagedJvm(many(2, Actor("consumer", kPuts, calls).on("room")))
        .heap(
            "full java.util.concurrent.LinkedBlockingQueue notFull=room; other java.util.ArrayDeque;"
            "static shop.Orders BACKLOG=full");
  };
  CHECK(outcome(consumers_of("full")) == "deadlock error [consumer-*]");
  CHECK_FALSE(outcome(consumers_of("other")).starts_with("deadlock"));
}

TEST_CASE("those who queue for a lock, each on a signal of its own, do not signal each other") {
  const std::string_view calls = "org.wire.Gate.enter(turns) shop.Issues.save:12";
  const Cast cast = Actor("web-1", kAwaitsCondition, calls, kInRequest).on("first") +
                    Actor("web-2", kAwaitsCondition, calls, kInRequest).on("second");
  CHECK_FALSE(outcome(StagedJvm(cast).again(45).heap("turns java.util.TreeMap left=first right=second"))
                  .starts_with("deadlock"));
}

TEST_CASE("a library's future is found though it parks in a helper that nothing refers to") {
  constexpr Pose kParks{ThreadState::Waiting, "juc.locks.LockSupport.park"};
  const Actor worker("worker", kParks,
                     "org.apache.fn.Future$1.block(helper) org.apache.fn.Future.await(future) shop.Prices.of:20",
                     kInExecutor);
  CHECK(outcome(StagedJvm(worker).heap(executor_of({"worker"}, {"task"}) +
                                       "helper org.apache.fn.Future$1 this$0=future; future org.apache.fn.Future;"
                                       "task org.apache.fn.Task future=future")) == "deadlock error [worker]");
}

TEST_CASE("the odd one is found among hundreds of threads that have the same object") {
  const Cast crowd = many(250, Actor("web", kEntersMonitor, "shop.Web.get(connection)", kInRequest).on("prices"));
  const Actor callback = asker("dispatch", "org.wire.Connection.run(connection) java.lang.Thread.run").holds("prices");
  CHECK(outcome(StagedJvm(crowd + callback).heap(kPendingReply)) == "deadlock error [dispatch]");
}

TEST_CASE("a wait that an idle I/O loop serves is for its peer") {
  const Actor loop("io", kSelects, "org.wire.Connection.run(connection)");
  const StagedJvm jvm =
      StagedJvm(asker() + loop)
          .again(45)
          .heap(kPendingReply +
                "connection remoteAddress=address; address java.net.InetSocketAddress hostname='prices port=6379");
  CHECK(outcome(jvm) == "silent-peer error [web]");
  CHECK(Judged(jvm).analysis.graph().awaited_by(0)->peer == "prices:6379");
}

TEST_CASE("a queued task produces what it has of its own, and not what it reaches through a shared service") {
  const StagedJvm jvm(asker("worker", kInExecutor));
  const std::string objects = executor_of({"worker"}, {"task"}) + kReply;
  CHECK(outcome(jvm.heap(objects + "task shop.Task reply=reply")) == "deadlock error [worker]");
  CHECK_FALSE(is_error(jvm.heap(objects + "task shop.Task service=service; service shop.Prices last=reply;"
                                          "static shop.Prices INSTANCE=service")));
}

TEST_CASE("a wait without a waker says whether a heap would help") {
  CHECK(has_gap(StagedJvm(asker()), Gap::WakerNeedsHeap));
  CHECK(has_gap(StagedJvm(asker()).heap(kReply).with_heap(forget_referrers), Gap::WakerNotInHeap));
}

TEST_CASE("those who join one future do not complete it for each other") {
  const Cast joiners = many(3, Actor("web", kJoinsStage, "shop.Tenants.settings(slot)", kInRequest).on("slot"));
  const std::string own_blockers = "web-1 parkBlocker=a; web-2 parkBlocker=b; web-3 parkBlocker=c; slot result=null";
  CHECK_FALSE(outcome(StagedJvm(joiners).again(45).heap(own_blockers + "; a shop.A; b shop.B; c shop.C"))
                  .starts_with("deadlock"));
}

TEST_CASE("the callers of a home-made loop do not serve it") {
  const Actor clerk = Actor("clerk", kAwaitsLatch, "shop.Desk.ask:24 shop.Desk.serve(desk)").on("own");
  const Actor caller = Actor("caller", kAwaitsLatch, "shop.Desk.ask:24 shop.Desk.lambda$open$2(desk)").on("other");
  CHECK(outcome(StagedJvm(clerk + caller)
                    .heap("a shop.Question answer=own; b shop.Question answer=other;"
                          "queue java.util.ArrayDeque first=a last=b; desk shop.Desk questions=queue")) ==
        "deadlock error [clerk]");
}

}  // namespace
}  // namespace dumpsleuth::testing
