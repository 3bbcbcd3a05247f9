#include <fmt/core.h>

#include "testing/catch.h"
#include "testing/outcome.h"

// A main that is stuck, and one that keeps a program alive or waits for its work.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("a main that stops something is not waiting for workers that only tick over") {
  const auto main_in = [](const std::string& method) {
    return thrice(Actor("main", kAwaitsCondition, "org.apache.run.Workers.quiesce shop.Relay." + method, kInMain) +
                  Actor("audit", kAwaitsTask, "", kInExecutor).uses(0.0001));
  };
  CHECK(outcome(main_in("stopRelay")) == "unanswered-wait error [main]");
  CHECK_FALSE(is_error(main_in("relayAll")));
}

TEST_CASE("a main that waits in a library is a server's only if something listens") {
  const Actor main("main", kAwaitsLatch, "org.flow.Subscriber.blockingGet org.flow.Mono.block", kInMain);
  CHECK(is_error(thrice(main)));
  CHECK(outcome(thrice(main + Actor("acceptor", kAccepts, "org.wire.Acceptor.run"))) == "healthy");
  CHECK(outcome(thrice(Actor("main", kAwaitsCondition, "org.svc.Monitor.enterWhen org.svc.Manager.awaitStopped",
                             kInMain))) == "healthy");
}

TEST_CASE("a main that joins a server, however deep, keeps it alive") {
  const Actor main("main", kAwaitsCondition,
                   "org.web.Pool.join org.web.Server.join org.db.Main.exec org.db.Command.method org.db.Command.parse "
                   "org.db.Command.prepare org.db.Command.check",
                   kInMain);
  CHECK(outcome(thrice(main + Actor("acceptor", kAccepts, "org.web.Acceptor.run"))) == "healthy");
  CHECK(is_error(thrice(main)));
  const Actor stand_in("Thread-0", kAwaitsNotify, "org.web.Pool.join org.web.Server.join shop.Service.lambda$init$2");
  CHECK(outcome(thrice(stand_in + Actor("acceptor", kAccepts, "org.web.Acceptor.run"))) == "healthy");
}

TEST_CASE("a main that waits for a library which is running the application's job is not stuck") {
  const Actor main("main", kJoinsStage, "org.flow.Environment.execute", kInMain);
  const auto beside = [&](std::string_view foot) {
    return thrice(main + Actor("source", kSleeps, "shop.Source.emit", foot).uses(0.01));
  };
  CHECK(outcome(beside("org.flow.Task.run java.lang.Thread.run")) == "healthy");
  CHECK(is_error(beside(kOwnThread)));
}

TEST_CASE("a main that has set off a platform with many kinds of thread keeps it alive") {
  const auto with_kinds = [](int kinds) {
    Cast cast = Actor("main", kJoinsStage, "org.apache.flow.Environment.execute", kInMain) +
                Actor("acceptor", kAccepts, "org.web.Acceptor.run");
    for (int kind = 0; kind < kinds; ++kind)
      cast = cast + Actor(fmt::format("part{}", kind), kTakes, fmt::format("org.apache.flow.Part{}.run", kind));
    return thrice(cast);
  };
  CHECK(outcome(with_kinds(6)) == "healthy");
  CHECK(is_error(with_kinds(2)));
}

TEST_CASE("a main is idle at a command line, and in a library's proxy loop") {
  const auto main_in = [](const Pose& pose, std::string_view frames) {
    return outcome(thrice(Actor("main", pose, frames, kInMain)));
  };
  CHECK(main_in(kReadsPipe, "org.lang.CommandLineReader.read org.lang.Parser.line org.lang.Interpreter.step") ==
        "healthy");
  CHECK(main_in(kReadsPipe, "org.lang.Tokens.next org.lang.Parser.line org.lang.Interpreter.step") != "healthy");
  CHECK(main_in(kSelects, "org.wire.Poller.step org.wire.Sockets.proxy") == "healthy");
  CHECK(main_in(kSelects, "org.wire.Poller.step org.wire.Sockets.proxyCall") != "healthy");
}

TEST_CASE("without CPU times, a thread that joins a new worker each time gets on") {
  const auto round = [](int number, int worker) {
    return Actor("main", kJoins, "org.script.Call.run shop.Job.load", kInMain).on(fmt::format("thread-{}", number)) +
           Actor(fmt::format("loader-{}", worker), kSleeps, "org.script.Time.sleep", "org.script.Worker.run");
  };
  CHECK_FALSE(is_error(StagedJvm(round(1, 1)).then(16, round(2, 2)).then(32, round(3, 3)).without_cpu_times()));
}

}  // namespace
}  // namespace dumpsleuth::testing
