#include <fmt/core.h>

#include "testing/catch.h"
#include "testing/outcome.h"

// Who has a lock or a loan, and who only seems to.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("whoever is past the line where others ask for a lock has it already") {
  const Cast crowd =
      many(4, Actor("web", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.quote:26", kInRequest));
  const Actor ahead("late", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.convert:33 shop.Quotes.quote:28",
                    kInRequest);
  CHECK(outcome(thrice(crowd + ahead)) == "deadlock error [late]");
  CHECK(outcome(thrice(crowd)) == "unanswered-wait error [web-*]");
}

TEST_CASE("a loop that sleeps under a lock for which others have long waited is stuck, and one long sleep is work") {
  const Cast queue = many(3, Actor("web", kEntersMonitor, "shop.Feed.report:17", kInRequest).on("feed"));
  const auto holder = [](std::string_view frames) { return Actor("emit", kSleeps, frames, kInRequest).holds("feed"); };
  CHECK(outcome(thrice(queue + holder("io.netty.Buffer.onNext shop.Feed.report:18").uses(0.01))) ==
        "unanswered-wait error [emit]");
  CHECK_FALSE(is_error(thrice(queue + holder("shop.Feed.report:18"))));
}

TEST_CASE("a thread that comes round to a lock that is not reentrant waits for itself") {
  const Pose stamped = parked("juc.locks.StampedLock.readLock", "juc.locks.StampedLock");
  const auto asking = [&](const std::string& below) {
    return thrice(
        Actor("rule", stamped, "org.lang.Cache.get:7 org.lang.Loader.parse shop.Classes.find " + below, kInRequest));
  };
  CHECK(outcome(asking("org.lang.Cache.get:19 org.lang.Loader.parse shop.Rules.apply")) == "deadlock error [rule]");
  CHECK(outcome(asking("shop.Rules.apply")).starts_with("unanswered-wait error"));
}

TEST_CASE("whoever waits for a permit under a lock is blamed for those behind it") {
  const Actor head = Actor("ship", kAcquires, "org.bulk.Sender.execute shop.Log.append", kInExecutor).holds("bulk");
  const Cast queue = many(2, Actor("web", kEntersMonitor, "shop.Web.post", kInRequest).on("bulk"));
  CHECK(outcome(thrice(head + queue)) == "unanswered-wait error [ship]");
}

TEST_CASE("a pool that is safe for threads is no pool of threads") {
  const auto borrows_from = [](std::string_view type) {
    const Actor waiter("web", kAwaitsNotify, fmt::format("org.lib.{}.getConnection shop.Rates.fetch", type),
                       kInRequest);
    return Judged(StagedJvm(waiter)).first_thread().reading.borrows_from != nullptr;
  };
  CHECK(borrows_from("MultiThreadedManager"));
  CHECK(borrows_from("ThreadSafeManager"));
  CHECK_FALSE(borrows_from("ThreadManager"));
}

TEST_CASE("a pool's own sleeping thread has no loan") {
  const Cast waiters = many(4, Actor("web", kAwaitsLatch, "org.lib.Pool.acquire shop.Rates.fetch", kInRequest));
  const Actor controller("control", kSleeps, "org.lib.Pool.adjust", "org.lib.Pool$1.run java.lang.Thread.run");
  CHECK(is_error(thrice(waiters + controller)));
}

}  // namespace
}  // namespace dumpsleuth::testing
