#include "testing/catch.h"
#include "testing/outcome.h"

// Calls to a peer or a file that are stuck, and those that listen or get through.
namespace dumpsleuth::testing {
namespace {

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

TEST_CASE("a call that pauses before another try in every dump is stuck, and one that is paced is not") {
  const auto pausing = [](std::string_view frames) {
    return thrice(Actor("send", kSleeps, frames, kInExecutor).uses(0.001) +
                  Actor("job", kSleeps, "shop.Jobs.work", kInExecutor).uses(0.01));
  };
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Retryer.call shop.Orders.send")) ==
        "unanswered-wait error [send]");
  CHECK(outcome(pausing("org.wire.Clock.sleep org.wire.Limiter.pace shop.Orders.send")) == "healthy");
}

TEST_CASE("the application's own listener is in a task, and a library's long poll is not") {
  const auto reading = [](const std::string& frames) {
    return outcome(thrice(Actor("orders", kReadsSocket, "okio.Source.read okhttp3.Call.execute " + frames)));
  };
  CHECK(reading("shop.Orders.listen org.springframework.Container.run") == "silent-peer error [orders]");
  CHECK(reading("org.kv.Http.get org.kv.Client.watch shop.Config.run") == "healthy");
}

TEST_CASE("a thread of another kind that has only just made the stuck call is not blamed") {
  const Actor loop("loop", kReadsSocket, "shop.Quotes.taxRate:30", kInEventLoop);
  const Actor helper("elastic", kReadsSocket, "shop.Quotes.taxRate:30", kInExecutor);
  const StagedJvm before = StagedJvm(loop + Actor("elastic", kAwaitsTask, "", kInExecutor)).again(20);
  CHECK(outcome(before.then(40, loop + helper)) == "silent-peer error [loop]");
}

TEST_CASE("without CPU times, a reader that keeps one response is stuck though its fellows get through") {
  const auto keeping = [](std::string_view type) {
    const auto cast = [&](const std::string& others) {
      const Actor reader("", kReadsSocket, "shop.Feeds.update:12", kInExecutor);
      const auto is_of_type = [type](DumpedThread& thread) { thread.held.at(0).lock.class_name = type; };
      return reader.named("slow").holds("first").with(is_of_type) +
             reader.named("quick").holds(others).with(is_of_type);
    };
    return outcome(StagedJvm(cast("a")).then(20, cast("b")).then(40, cast("c")).without_cpu_times());
  };
  CHECK(keeping("sun.net.www.http.ChunkedInputStream") == "silent-peer error [slow]");
  CHECK(keeping("org.db.Connection") == "suspect warning [slow]");
}

TEST_CASE("a task that is caught opening a file is not taken to be at work") {
  const auto in = [](std::string_view call) {
    return Actor("backup", {.frames = call}, "shop.Backup.add", kInExecutor);
  };
  CHECK(outcome(StagedJvm(in("sun.nio.fs.UnixNativeDispatcher.open0:native"))) == "suspect warning [backup]");
  CHECK(outcome(StagedJvm(in("sun.nio.fs.UnixNativeDispatcher.stat0:native"))) == "healthy");
}

}  // namespace
}  // namespace dumpsleuth::testing
