#include "testing/catch.h"
#include "testing/outcome.h"

// What shows that a wait is a hang. Each near miss differs in one thing, and must be no error.
namespace dumpsleuth::testing {
namespace {

Actor fetcher(const Pose& pose = kReadsSocket) {
  return Actor("reload", pose, "shop.Rates.fetch:50", kInExecutor).holds("rates");
}
Actor rate_reader() { return Actor("web", kEntersMonitor, "shop.Rates.of:21", kInRequest).on("rates"); }
Actor spare_worker() { return {"web-99", kAwaitsTask, "", kInExecutor}; }
Actor calling_out() { return {"web", kReadsSocket, "shop.Partner.fetch", kInRequest}; }

TEST_CASE("a watchdog's word is a sign") {
  const Actor stuck = fetcher().with([](DumpedThread& thread) { thread.reported_stuck = true; });
  CHECK(sign_of(StagedJvm(stuck)) == Sign::Reported);
  CHECK_FALSE(is_error(StagedJvm(fetcher())));
}

TEST_CASE("a long wait is a fault in the application's task, and not on a library's own thread") {
  const auto lasts = [](const Cast& cast) { return is_error(StagedJvm(cast).again(45)); };
  const Actor main("main", kSleeps, "", kInMain);
  const Actor of_library("library", kReadsSocket, "io.netty.Resolver.query");
  CHECK(lasts(fetcher()));
  CHECK_FALSE(lasts(of_library));
  CHECK(lasts(of_library.holds("rates") + rate_reader()));
  CHECK(lasts(Actor("library", kWritesSocket, "io.netty.Resolver.query")));
  CHECK(lasts(Actor("web", kReadsSocket, "io.netty.Resolver.query", kInRequest)));
  CHECK(lasts(Actor("io", kReadsSocket, "io.netty.Resolver.query io.netty.channel.nio.NioEventLoop.run")));
  CHECK(lasts(main + Actor("foreign", kReadsSocket, "org.wire.Link.query")));
  CHECK_FALSE(lasts(main + Actor("foreign", kReadsSocket, "org.wire.Link.query").daemon()));
  CHECK_FALSE(lasts(Actor("device", kRuns, "shop.Device.drive:native")));
}

TEST_CASE("a long wait of unclear shape is a fault only for a result, or when all its executor shares it") {
  const auto lasts = [](const Cast& cast) { return is_error(StagedJvm(cast).again(45)); };
  const Actor gated("import", kAwaitsNotify, "shop.Gate.pass shop.Import.step", kInExecutor);
  const Actor timer = Actor("timer", kAwaitsDueTask, "", kInExecutor).timed();
  CHECK_FALSE(lasts(gated + timer));
  CHECK(lasts(many(2, gated) + timer));
  CHECK(lasts(Actor("import", kAwaitsLatch, "shop.Import.run")));
  CHECK_FALSE(lasts(Actor("import", kAwaitsLatch, "shop.Import.run").daemon()));
  const Actor main("main", kJoinsStage, "", kInMain);
  CHECK(lasts(main));
  CHECK_FALSE(lasts(main + timer));
  CHECK(is_error(StagedJvm(main + timer).again(45).heap()));
}

TEST_CASE("a main may wait for as long as the program works") {
  const Actor main("main", kAwaitsLatch, "shop.Import.all", kInMain);
  const Actor worker("import", kAwaitsTask, "", kInExecutor);
  CHECK(is_error(StagedJvm(main + worker).again(45)));
  CHECK_FALSE(is_error(StagedJvm(main + worker.uses(0.1)).again(45)));
  CHECK(is_error(StagedJvm(main + worker.named("progress").uses(0.1)).again(45)));
}

TEST_CASE("a wait for a child is no fault while its output is being drained") {
  const Actor parent("convert", kAwaitsChild, "shop.Tools.convert");
  const Actor gobbler("gobbler", kReadsPipe, "shop.Gobbler.run");
  CHECK(is_error(StagedJvm(parent + gobbler).again(45)));
  CHECK_FALSE(is_error(StagedJvm(parent + gobbler.uses(0.01)).again(45)));
}

TEST_CASE("a few seconds are enough when others wait behind it") {
  const StagedJvm jvm(fetcher() + many(3, rate_reader()));
  CHECK(sign_of(jvm.again(5)) == Sign::LastedWithOthersBehind);
  CHECK(has_gap(jvm.again(5), Gap::TooBrief));
  CHECK_FALSE(has_gap(jvm.again(45), Gap::TooBrief));
  CHECK_FALSE(is_error(jvm.again(1)));
  CHECK_FALSE(is_error(StagedJvm(fetcher() + many(2, rate_reader())).again(5)));
  CHECK(is_error(StagedJvm(many(4, calling_out())).again(5)));
  CHECK_FALSE(is_error(StagedJvm(many(3, calling_out())).again(5)));
}

TEST_CASE("a few seconds are enough when an event loop is held up") {
  CHECK(is_error(StagedJvm(Actor("loop", kReadsSocket, "shop.Rates.fetch", kInEventLoop)).again(5)));
  CHECK(is_error(
      StagedJvm(fetcher() + Actor("ui", kEntersMonitor, "shop.Rates.of", kInUserInterface).on("rates")).again(5)));
}

TEST_CASE("an event loop must never wait for a result, and may be caught in a read") {
  const std::string_view call = "org.store.Reply.get shop.Prices.refresh";
  const Actor main("main", kSleeps, "", kInMain);
  CHECK(sign_of(StagedJvm(main + Actor("loop", kJoinsStage, call, kInEventLoop))) == Sign::LoopWaits);
  CHECK_FALSE(is_error(StagedJvm(main + Actor("loop", kReadsSocket, call, kInEventLoop))));
}

TEST_CASE("every worker of a server in one call is a sign, where the dump shows them all") {
  const Cast workers = many(24, calling_out());
  CHECK(sign_of(StagedJvm(workers)) == Sign::EveryWorker);
  CHECK_FALSE(is_error(StagedJvm(many(12, calling_out()))));
  CHECK_FALSE(is_error(StagedJvm(workers + spare_worker())));
  CHECK_FALSE(is_error(StagedJvm(workers + Actor("web-99", kRuns, "shop.Cart.add", kInRequest))));
  CHECK_FALSE(is_error(StagedJvm(workers).with_dumps(select_threads)));
  CHECK_FALSE(is_error(StagedJvm(many(24, Actor("link", kReadsSocket, "shop.Partner.fetch")))));
}

TEST_CASE("fewer workers will do when they are all behind one thread") {
  CHECK(sign_of(StagedJvm(fetcher() + many(8, rate_reader()))) == Sign::EveryWorker);
  CHECK_FALSE(is_error(StagedJvm(fetcher() + many(8, rate_reader()) + spare_worker())));
}

TEST_CASE("a heap that shows every holder in I/O without a timeout is a sign") {
  const Cast queue = many(3, rate_reader());
  CHECK(sign_of(StagedJvm(fetcher() + queue).heap()) == Sign::NoTimeouts);
  CHECK_FALSE(is_error(StagedJvm(fetcher() + queue)));
  CHECK_FALSE(is_error(StagedJvm(fetcher(kReadsWithTimeout) + queue).heap()));
  CHECK_FALSE(is_error(StagedJvm(fetcher() + rate_reader()).heap()));
}

TEST_CASE("old threads that have used next to no CPU are still in their first call") {
  const Actor link = Actor("link", kReadsSocket, "shop.Partner.fetch").has_used(1);
  CHECK(sign_of(StagedJvm(many(2, link))) == Sign::Lifelong);
  CHECK_FALSE(is_error(StagedJvm(link)));
  CHECK_FALSE(is_error(StagedJvm(many(2, link.aged(5)))));
  CHECK_FALSE(is_error(StagedJvm(many(2, link.has_used(50)))));
  CHECK_FALSE(is_error(StagedJvm(many(2, calling_out().has_used(1)))));
  CHECK(sign_of(StagedJvm(fetcher() + many(3, rate_reader().has_used(1)))) == Sign::Lifelong);
  CHECK_FALSE(is_error(StagedJvm(fetcher() + many(3, rate_reader().has_used(1)) + rate_reader())));
}

TEST_CASE("an untimed wait is a hang when nothing is left that could end it") {
  const Cast queue = many(2, rate_reader());
  const Cast cast = fetcher(kAwaitsLatch) + queue;
  CHECK(sign_of(StagedJvm(cast)) == Sign::NobodyRuns);
  CHECK(is_error(StagedJvm(cast + Actor("main", kSleeps, "", kInMain))));
  CHECK_FALSE(is_error(StagedJvm(
      fetcher(kAwaitsLatch) +
      fetcher(kEntersMonitor).named("next").on("rates").with([](DumpedThread& thread) { thread.held.clear(); }))));
  CHECK_FALSE(is_error(StagedJvm(fetcher(kAwaitsLatch).timed() + queue)));
  CHECK_FALSE(is_error(StagedJvm(cast).with_dumps(select_threads)));
  for (const Actor& other :
       {Actor("other", kRuns, "shop.Feed.step"), Actor("io", kSelects, "", kInEventLoop), Actor("acceptor", kAccepts),
        Actor("VirtualThread-unparker", kAwaitsTask, "", kInExecutor)}) {
    INFO(other.name());
    CHECK_FALSE(is_error(StagedJvm(cast + other)));
  }
}

TEST_CASE("only the program's own work excuses a main, and never its wait for a future, a loan or a peer") {
  const auto lasts = [](const Cast& cast) { return is_error(StagedJvm(cast).again(45)); };
  const auto main = [](const Pose& pose) { return Actor("main", pose, "shop.Import.all", kInMain); };
  const Actor worker = Actor("import", kAwaitsTask, "", kInExecutor).uses(0.1);
  CHECK(lasts(main(kJoinsStage) + worker));
  CHECK(lasts(main(kReadsSocket) + worker));
  CHECK(lasts(Actor("other", kAwaitsLatch, "shop.Import.all") + worker));
  CHECK(lasts(main(kAwaitsLatch) + Actor("io", kSelects, "io.netty.Poller.run").uses(0.1)));
  CHECK_FALSE(lasts(main(kAwaitsLatch) + Actor("mailer", kTakes, "shop.Mailer.run").uses(0.1)));
  CHECK_FALSE(lasts(Actor("main", kJoinsStage, "", kInMain) + worker));
}

TEST_CASE("the application's own daemon must not wait for ever") {
  const Actor daemon = Actor("link", kReadsSocket, "shop.Partner.fetch").daemon();
  CHECK(is_error(StagedJvm(daemon).again(45)));
  CHECK(is_error(StagedJvm(daemon + Actor("main", kSleeps, "", kInMain)).again(45)));
}

TEST_CASE("a wait of unclear shape is a fault once the heap shows that nothing can end it") {
  const StagedJvm jvm =
      StagedJvm(Actor("import", kAwaitsCondition, "shop.Gate.pass shop.Import.step", kInExecutor)).again(45);
  CHECK_FALSE(is_error(jvm));
  CHECK(outcome(jvm.heap()) == "lost-signal error [import]");
}

TEST_CASE("untimed I/O is a sign behind a pool or a backlog too, where the holders are known and have not moved") {
  const Actor holder("web-9", kReadsSocket, "shop.Orders.place:35(connection)", kInRequest);
  const StagedJvm pool(holder + Actor("web-1", kBorrows, "shop.Orders.place:30", kInRequest));
  CHECK(sign_of(pool.heap(pool_lending({"connection"}, 1))) == Sign::NoTimeouts);
  CHECK_FALSE(is_error(pool.heap()));
  CHECK(sign_of(StagedJvm(many(2, calling_out())).heap(executor_of({"web-1", "web-2"}, {"next"}))) == Sign::NoTimeouts);
  CHECK_FALSE(is_error(StagedJvm(many(2, calling_out())).heap(executor_of({"web-1", "web-2"}, {}))));
  CHECK_FALSE(is_error(StagedJvm(calling_out()).heap(executor_of({"web"}, {"next"}))));
  const Cast queue = many(3, rate_reader());
  CHECK_FALSE(is_error(StagedJvm(Actor("reload", kRuns, "shop.Rates.parse", kInExecutor).holds("rates") + queue)
                           .then(1, fetcher() + queue)
                           .heap()));
}

TEST_CASE("a query timeout ends nothing while the server is silent") {
  const Actor querier = Actor("reload", kReadsSocket, "shop.Rates.fetch(statement)", kInExecutor).holds("rates");
  CHECK(sign_of(StagedJvm(querier + many(3, rate_reader())).heap("statement org.db.Statement timeout=5")) ==
        Sign::NoTimeouts);
}

TEST_CASE("carriers are all taken when two captures show the same threads pinned on them") {
  const Actor pinned =
      Actor("pinned", kReadsSocket, "shop.Rates.fetch").with([](DumpedThread& thread) { thread.is_virtual = true; });
  const StagedJvm jvm(pinned + Actor("carrier", kCarries).with([](DumpedThread& thread) { thread.carried_id = 1; }));
  CHECK_FALSE(is_error(jvm));
  CHECK(sign_of(jvm.again(1)) == Sign::EveryWorker);
}

TEST_CASE("a few workers in one call are no sign unless one thread holds them all up") {
  CHECK_FALSE(is_error(StagedJvm(many(8, calling_out()))));
  const Cast other_lock = fetcher().named("second").with([](DumpedThread& thread) { thread.held.clear(); });
  CHECK_FALSE(is_error(StagedJvm(fetcher() + other_lock + many(8, rate_reader()))));
}

TEST_CASE("a library's own threads may be in their first call for life") {
  CHECK_FALSE(is_error(StagedJvm(many(2, Actor("library", kReadsSocket, "io.netty.Resolver.query").has_used(1)))));
}

TEST_CASE("who counts as able to end a wait") {
  const Cast workers = many(2, Actor("web", kAwaitsLatch, "shop.Prices.of", kInRequest));
  const auto is_hang_beside = [&](const Actor& other) { return is_error(StagedJvm(workers + other)); };
  CHECK(sign_of(StagedJvm(workers)) == Sign::NobodyRuns);
  CHECK(is_hang_beside(Actor("progress", kSleeps, "shop.Report.print")));
  CHECK(is_hang_beside(Actor("library", kRuns, "io.netty.Job.step")));
  CHECK_FALSE(is_hang_beside(Actor("feed", kSleeps, "shop.Feed.step")));
  CHECK_FALSE(is_hang_beside(Actor("feed", kReadsSocket, "shop.Feed.fetch")));
  CHECK_FALSE(is_hang_beside(Actor("main", kRuns, "", kInMain)));
  const Actor link = Actor("link", kEntersMonitor, "shop.Rates.fetch").on("rates");
  CHECK(sign_of(StagedJvm(fetcher(kAwaitsLatch) + many(2, link))) == Sign::NobodyRuns);
  CHECK_FALSE(is_error(StagedJvm(many(2, Actor("library", kReadsSocket, "io.netty.Resolver.query", kInRequest)))));
}

TEST_CASE("a main that waits for everything does not count among those behind") {
  const Actor worker("worker", kReadsSocket, "shop.Rates.fetch", kInFutureTask);
  const Actor waiter("web", kGetsTask, "shop.Quotes.total");
  CHECK(is_error(StagedJvm(worker + many(3, waiter)).again(5)));
  CHECK_FALSE(
      is_error(StagedJvm(worker + many(2, waiter) + Actor("main", kGetsTask, "shop.Quotes.total", kInMain)).again(5)));
}

}  // namespace
}  // namespace dumpsleuth::testing
