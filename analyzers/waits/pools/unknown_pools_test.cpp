#include "testing/catch.h"
#include "testing/outcome.h"

// The captures of real pools are replayed by the tests of the whole analysis. These are their near misses.
namespace dumpsleuth::testing {
namespace {

// Three requests take from the empty queue in a field of a shop.Printers.
StagedJvm taking_from(std::string_view field, const Cast& others = {}) {
  constexpr Pose kTakesFromQueue = parked("juc.ArrayBlockingQueue.take(queue)", kConditionClass, "not-empty");
  const Actor taker("web", kTakesFromQueue, "shop.Printers.next:8(printers) shop.Labels.print:20", kInRequest);
  return StagedJvm(many(3, taker) + others)
      .heap(fmt::format("printers shop.Printers {}=queue; printer shop.Printer;"
                        "queue java.util.concurrent.ArrayBlockingQueue<java.util.AbstractQueue notEmpty=not-empty;",
                        field));
}

TEST_CASE("an empty queue of free objects is a pool that has leaked, unless a thread has one") {
  CHECK(outcome(taking_from("idle")) == "leak error []");
  CHECK(has_gap(taking_from("idle"), Gap::PoolReadByShape));
  const Actor report("report", kSleeps, "shop.Reports.write:9(printer)", kInExecutor);
  CHECK(outcome(taking_from("idle", report)) == "saturation warning [report]");
}

TEST_CASE("a pool that goes on serving its waiters has not lost all that it has") {
  constexpr Pose kTakesFromQueue = parked("juc.ArrayBlockingQueue.take(queue)", kConditionClass, "not-empty");
  const auto with_cpu = [&](double share) {
    const Actor taker("web", kTakesFromQueue, "shop.Pool.borrow:8(pool) shop.Labels.print:20", kInRequest);
    return StagedJvm(many(3, taker.uses(share)))
        .again(45)
        .heap(
            "pool shop.Pool idle=queue maxSize=1; lease shop.Lease pool=pool;"
            "queue java.util.concurrent.ArrayBlockingQueue<java.util.AbstractQueue notEmpty=not-empty;");
  };
  CHECK(outcome(with_cpu(0)) == "leak error []");
  CHECK_FALSE(is_error(with_cpu(0.01)));
}

TEST_CASE("neither a pool's partition nor a waiter's place in its queue is a loan") {
  constexpr Pose kTakesFromQueue = parked("juc.ArrayBlockingQueue.take(queue)", kConditionClass, "not-empty");
  const Actor taker("web", kTakesFromQueue, "shop.Pool.borrow:8(pool) shop.Labels.print:20", kInRequest);
  const Actor report("report", kSleeps, "shop.Reports.write:9(ticket)", kInExecutor);
  CHECK(outcome(StagedJvm(many(3, taker) + report)
                    .heap("pool shop.Pool parts=parts maxSize=1; parts shop.Part[] part; part shop.Part queue=queue;"
                          "pool waitQueue=places; places shop.Place[] place; place shop.Place;"
                          "ticket shop.Ticket pool=pool; queue java.util.concurrent.ArrayBlockingQueue<"
                          "java.util.AbstractQueue notEmpty=not-empty;")) == "saturation warning [report]");
}

TEST_CASE("a pool may sleep in a helper of the call that borrows") {
  const auto borrows_in = [](const std::string& helper) {
    const Actor web("web", kSleeps, "org.bee.FastPool." + helper + " org.bee.FastPool.getConnection shop.Orders.place");
    return Judged(StagedJvm(web)).first_thread().reading.borrows_from != nullptr;
  };
  CHECK(borrows_in("getPooled"));
  CHECK_FALSE(borrows_in("create"));
}

TEST_CASE("any other empty queue is no pool") { CHECK_FALSE(outcome(taking_from("replies")).starts_with("leak")); }

}  // namespace
}  // namespace dumpsleuth::testing
