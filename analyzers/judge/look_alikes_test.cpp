#include "testing/catch.h"
#include "testing/outcome.h"

// Hangs whose stacks are nearly those of a JVM that is well, each beside that JVM.
namespace dumpsleuth::testing {
namespace {

StagedJvm thrice(const Cast& cast) { return StagedJvm(cast).again(20).again(40); }

TEST_CASE("a callback from the midst of a library's input that waits in the same package waits for itself") {
  const std::string_view call = "org.wire.Batch.await shop.Orders.acknowledged";
  CHECK(outcome(StagedJvm(Actor("sender", kAwaitsLatch, call, "org.wire.Sender.handleResponse org.wire.Sender.run"))) ==
        "deadlock error [sender]");
  CHECK_FALSE(is_error(StagedJvm(Actor("events", kAwaitsLatch, call, "org.wire.Events.deliver org.wire.Events.run"))));
}

TEST_CASE("a main that waits in a library is a server's only if something listens") {
  const Actor main("main", kAwaitsLatch, "org.flow.Subscriber.blockingGet org.flow.Mono.block", kInMain);
  CHECK(is_error(thrice(main)));
  CHECK(outcome(thrice(main + Actor("acceptor", kAccepts, "org.wire.Acceptor.run"))) == "healthy");
  CHECK(outcome(thrice(Actor("main", kAwaitsCondition, "org.svc.Monitor.enterWhen org.svc.Manager.awaitStopped",
                             kInMain))) == "healthy");
}

TEST_CASE("a client that accepts its peer's call is in a task, and a server is not") {
  CHECK(outcome(thrice(Actor("upload", kAccepts, "org.ftp.Client.storeFile shop.Partner.upload", kInExecutor))) ==
        "silent-peer error [upload]");
  CHECK(outcome(thrice(Actor("admin", kAccepts, "org.rpc.Port.serve shop.Admin.open", kInExecutor))) == "healthy");
}

TEST_CASE("tasks that only read a socket are idle only in a server") {
  const Cast readers = many(4, Actor("fetch", kReadsSocket, "shop.Feeds.lambda$refresh$0", kInExecutor));
  CHECK(outcome(thrice(readers)) == "silent-peer error [fetch-*]");
  CHECK(outcome(thrice(readers + Actor("main", kAccepts, "", kInMain))) == "healthy");
}

TEST_CASE("whoever is past the line where others ask for a lock has it already") {
  const Cast crowd =
      many(4, Actor("web", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.quote:26", kInRequest));
  const Actor ahead("late", kAwaitsLatch, "org.cache.Cache.acquireLock shop.Quotes.convert:33 shop.Quotes.quote:28",
                    kInRequest);
  CHECK(outcome(thrice(crowd + ahead)) == "deadlock error [late]");
  CHECK(outcome(thrice(crowd)) == "unanswered-wait error [web-*]");
}

TEST_CASE("the UI thread that joins a thread which waits for it is in a deadlock") {
  const Pose hands_over{ThreadState::Waiting, "java.lang.Object.wait:native java.awt.EventQueue.invokeAndWait"};
  const Actor ticker("ticker", hands_over, "shop.Ticker.run");
  CHECK(outcome(thrice(ticker + Actor("ui", kJoins, "shop.Ticker.stop", kInUserInterface))) ==
        "deadlock error [ticker ui]");
  CHECK_FALSE(is_error(StagedJvm(ticker + Actor("ui", kRuns, "shop.Panel.paint", kInUserInterface))));
}

TEST_CASE("CPU that goes into one look-up, or into closing something, is a spin though nobody waits") {
  const auto burning = [](std::string_view frames) { return thrice(Actor("job", kRuns, frames, kInExecutor).uses(1)); };
  CHECK(outcome(burning("java.util.HashMap.getNode java.util.HashMap.get shop.Cache.find")) == "spin error [job]");
  CHECK(outcome(burning("org.pool.Pool.shutdown shop.Batch.finish")) == "spin error [job]");
  CHECK(outcome(burning("shop.Report.compute")) == "spin warning [job]");
}

TEST_CASE("a main is held up by a worker that burns in one call of a library, and not by its own long job") {
  const Actor main("main", kGetsTask, "", kInMain);
  CHECK(is_error(
      thrice(main + Actor("export", kRuns, "org.zip.Names.encode shop.Archives.pack", kInFutureTask).uses(1))));
  CHECK_FALSE(is_error(thrice(main + Actor("export", kRuns, "shop.Archives.pack", kInFutureTask).uses(1))));
}

TEST_CASE("a task that burns on after it was cancelled is a spin") {
  const std::string_view foot = "juc.FutureTask.run(task) juc.ThreadPoolExecutor.runWorker java.lang.Thread.run";
  const StagedJvm burning = thrice(Actor("script", kRuns, "shop.Rules.apply", foot).uses(1));
  CHECK(outcome(burning.heap("task juc.FutureTask state=6")) == "spin error [script]");
  CHECK(outcome(burning.heap("task juc.FutureTask state=0")) == "spin warning [script]");
}

TEST_CASE("a call that pauses before another try in every dump is stuck, and one that is paced is not") {
  const auto pausing = [](std::string_view frames) {
    return thrice(Actor("send", kSleeps, frames, kInExecutor).uses(0.001) +
                  Actor("job", kSleeps, "shop.Jobs.work", kInExecutor).uses(0.01));
  };
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Retryer.call shop.Orders.send")) ==
        "unanswered-wait error [send]");
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Limiter.pace shop.Orders.send")) == "healthy");
}

TEST_CASE("readers that pile up are a leak, and a fixed set is not") {
  const Actor reader("reader", kReadsSocket, "org.dir.Message.readResponse org.dir.ConnectionReader.run");
  CHECK(outcome(StagedJvm(many(20, reader)).then(20, many(50, reader))) == "thread-leak error [reader-*]");
  CHECK(outcome(thrice(many(50, reader))) == "healthy");
}

}  // namespace
}  // namespace dumpsleuth::testing
