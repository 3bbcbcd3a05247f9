#include "testing/catch.h"
#include "testing/outcome.h"

// Dispositions from one look. The catalogue knows neither org.wire nor shop.
namespace dumpsleuth::testing {
namespace {

std::string seen_as(const Actor& actor) {
  const Judged judged{StagedJvm(actor)};
  return std::string(to_string(judged.first_thread().disposition));
}

std::string seen_as(const Pose& pose, std::string_view callers, std::string_view foot = kOwnThread) {
  return seen_as(Actor("t", pose, callers, foot));
}

TEST_CASE("take() is idleness at the foot of a loop, and a wait in the middle of a task") {
  CHECK(seen_as(kAwaitsTask, "", kInExecutor) == "idle");
  CHECK(seen_as(kTakes, "shop.Mailer.run") == "idle");
  CHECK(seen_as(kTakes, "shop.Mailer.nextJob shop.Mailer.run", kInExecutor) == "idle");
  CHECK(seen_as(kTakes, "shop.Parsers.lend shop.Orders.place", kInRequest) == "waiting");
  CHECK(seen_as(kTakes, "shop.Parsers.lend shop.Orders.place shop.Import.step", kInExecutor) == "waiting");
}

TEST_CASE("a shape that fits both a loop and a task is unknown") {
  CHECK(seen_as(kAwaitsNotify, "shop.Gate.pass shop.Import.step", kInExecutor) == "unknown");
  CHECK(seen_as(kAwaitsNotify, "shop.Gate.pass") == "idle");
}

TEST_CASE("a library's call is idleness when it listens, and a wait when it asks") {
  CHECK(seen_as(kAwaitsCondition, "org.wire.Consumer.poll shop.Feed.step shop.Jobs.go") == "idle");
  CHECK(seen_as(kAwaitsCondition, "org.wire.Client.execute shop.Feed.step", kInExecutor) == "waiting");
  CHECK(seen_as(kReadsSocket, "org.wire.Client.subscribe shop.Feed.step") == "idle");
  CHECK(seen_as(kReadsSocket, "org.wire.Client.query shop.Feed.step") == "outside");
}

TEST_CASE("a connection's reader is idle, but not while it writes or waits for a reply") {
  CHECK(seen_as(kReadsSocket, "shop.Link.readFrame shop.Link.run") == "idle");
  CHECK(seen_as(kReadsSocket, "shop.Link.readResponse shop.Link.run") == "outside");
  CHECK(seen_as(kWritesSocket, "shop.Link.readFrame shop.Link.run") == "outside");
  CHECK(seen_as(kReadsSocket, "shop.Link.readFrame", kInRequest) == "outside");
}

TEST_CASE("accepting and selecting are idleness") {
  CHECK(seen_as(kAccepts, "shop.Server.serve", kInMain) == "idle");
  CHECK(seen_as(kSelects, "", kInEventLoop) == "idle");
  CHECK(seen_as(kSelects, "org.wire.Client.send shop.Orders.place", kInRequest) == "outside");
}

TEST_CASE("the console is read at leisure, and a child's pipe is not") {
  CHECK(seen_as(kReadsPipe, "java.util.Scanner.nextLine", kInMain) == "idle");
  CHECK(seen_as(kReadsPipe, "java.lang.Process$PipeInputStream.read shop.Tools.convert", kInMain) == "outside");
  CHECK(seen_as(kWritesPipe, "shop.Log.line", kInMain) == "outside");
  CHECK(seen_as(kAwaitsChild, "shop.Tools.convert", kInMain) == "outside");
}

TEST_CASE("a main that waits for shutdown is idle, and one that waits for a result is not") {
  CHECK(seen_as(kAwaitsLatch, "shop.Server.awaitShutdown", kInMain) == "idle");
  CHECK(seen_as(kAwaitsLatch, "shop.Catalog.load", kInMain) == "waiting");
  CHECK(seen_as(kAwaitsLatch, "shop.Server.stop", kInMain) == "waiting");
}

TEST_CASE("only a server's main keeps alive on a future") {
  const Actor main("main", kJoinsStage, "", kInMain);
  CHECK(outcome(StagedJvm(main + Actor("acceptor", kAccepts, "org.wire.Server.run"))) == "healthy");
  CHECK(seen_as(main) == "unknown");
}

TEST_CASE("a sleep is work, unless it is how a call waits") {
  CHECK(seen_as(kSleeps, "shop.Audit.check") == "working");
  CHECK(seen_as(kRuns, "shop.Audit.check") == "working");
  CHECK(seen_as(kSleeps, "shop.Cache.awaitReady", kInRequest) == "waiting");
}

TEST_CASE("a timed wait for the stop signal is a rest between rounds") {
  CHECK(seen_as(Actor("t", kAwaitsLatch, "shop.Sweeper.run").timed()) == "idle");
  CHECK(seen_as(Actor("t", kAwaitsLatch, "shop.Sweeper.request").timed()) == "waiting");
  CHECK(seen_as(Actor("t", kAwaitsLatch, "shop.Sweeper.gather", kInExecutor).timed()) == "waiting");
}

TEST_CASE("a permit is the next piece of work only at the foot of a loop") {
  CHECK(seen_as(kAcquires, "shop.Mailer.run") == "idle");
  CHECK(seen_as(kAcquires, "shop.Mailer.run", kInExecutor) == "waiting");
  CHECK(seen_as(kAcquires, "shop.Limits.enter shop.Import.step") == "waiting");
}

TEST_CASE("native code rests if its name says so, and otherwise works until it is seen to use no CPU") {
  CHECK(seen_as(kRuns, "org.wire.Native.waitEvents:native org.wire.Pump.run") == "idle");
  const Actor scaler("t", kRuns, "org.wire.Native.scale:native shop.Images.shrink", kInExecutor);
  CHECK(seen_as(scaler.has_used(20'000)) == "working");
  CHECK(seen_as(scaler) == "outside");
  CHECK(outcome(StagedJvm(scaler).again(45)) == "silent-peer error [t]");
  CHECK(outcome(StagedJvm(scaler.uses(0.5)).again(45)) == "healthy");
}

TEST_CASE("followers behind an idle leader are idle, and others behind it are not") {
  const Actor leader = Actor("leader", kAccepts, "shop.Server.next").holds("socket");
  CHECK(outcome(StagedJvm(leader + many(4, Actor("t", kEntersMonitor, "shop.Server.next").on("socket"))).again(45)) ==
        "healthy");
  CHECK(is_error(StagedJvm(leader + Actor("t", kEntersMonitor, "shop.Server.stop").on("socket")).again(45)));
}

TEST_CASE("the top of a stack tells what is waited for") {
  const auto activity = [](const Pose& pose, std::string_view callers = "shop.Orders.place") {
    return Judged(StagedJvm(Actor("t", pose, callers, kInRequest))).first_thread().activity();
  };
  CHECK(activity(kLocks) == Activity::Locking);
  CHECK(activity(kGetsTask) == Activity::AwaitingFuture);
  CHECK(activity(kJoins) == Activity::Joining);
  CHECK(activity(kPuts) == Activity::Putting);
  CHECK(activity(kAwaitsTermination) == Activity::AwaitingExecutor);
  CHECK(activity(kAwaitsNotify) == Activity::AwaitingSignal);
  CHECK(activity(kAwaitsNotify, "org.wire.Promise.await shop.Orders.place") == Activity::AwaitingFuture);
  CHECK(activity(kAwaitsNotify, "org.wire.Ring.publish shop.Orders.place") == Activity::Putting);
}

}  // namespace
}  // namespace dumpsleuth::testing
