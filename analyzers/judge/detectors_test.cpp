#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

Actor prober(std::string_view foot = kInExecutor) {
  return Actor("probe", kRuns, "shop.Table.find:30", foot).uses(0.6);
}
Actor table_user() { return Actor("web", kEntersMonitor, "shop.Table.get:12", kInRequest).on("table"); }
Actor resting(const std::string& name) { return {name, kAwaitsTask, "", kInExecutor}; }

TEST_CASE("a deadlock that the dump reports is kept where its locks cannot be followed") {
  const auto report = [](DumpedThread& thread) { thread.reported_deadlocked = true; };
  const Actor first = Actor("a", kEntersMonitor, "shop.Stock.move").on("left").with(report);
  const Actor second = Actor("b", kEntersMonitor, "shop.Stock.move").on("right").with(report);
  CHECK(outcome(StagedJvm(first + second)) == "deadlock error [a b]");
  CHECK(has_gap(StagedJvm(first + second), Gap::CycleOnlyReported));
  CHECK(Judged(StagedJvm(first.holds("right") + second.holds("left"))).analysis.findings.size() == 1);
}

TEST_CASE("a spin is an error only where something waits behind it, and is never proven") {
  const StagedJvm waited_for = StagedJvm(prober().holds("table") + table_user()).again(10);
  CHECK(outcome(waited_for) == "spin error [probe]");
  CHECK(has_gap(waited_for, Gap::LoopMayEnd));
  CHECK(outcome(StagedJvm(prober()).again(10)) == "spin warning [probe]");
  CHECK(outcome(StagedJvm(prober(kInEventLoop)).again(10)) == "spin error [probe]");
  CHECK_FALSE(is_error(StagedJvm(prober().holds("table") + table_user().uses(0.01)).again(10)));
}

TEST_CASE("a request that spins is an error while other workers rest") {
  const Actor request = prober(kInRequest).named("web-1");
  CHECK(outcome(StagedJvm(request + resting("web-2")).again(10)) == "spin error [web-*]");
  CHECK_FALSE(is_error(StagedJvm(request + request.named("web-2")).again(10)));
}

TEST_CASE("a job that goes from step to step is at work") {
  const auto at = [](std::string_view callers) { return Actor("job", kRuns, callers).uses(0.9); };
  CHECK(outcome(StagedJvm(at("shop.Job.parse shop.Job.all:10")).then(10, at("shop.Job.sum shop.Job.all:11"))) ==
        "healthy");
}

TEST_CASE("cpu= against elapsed= suggests a spin in one dump") {
  const StagedJvm jvm(prober(kInEventLoop).has_used(90'000));
  CHECK(outcome(jvm) == "spin warning [probe]");
  CHECK(has_gap(jvm, Gap::ProgressNotShown));
  CHECK(outcome(StagedJvm(prober().has_used(9'000))) == "healthy");
}

TEST_CASE("without cpu= a spin takes three dumps, and the report says what is missing") {
  const StagedJvm jvm = StagedJvm(prober()).again(10);
  CHECK(outcome(jvm.without_cpu_times()) == "healthy");
  CHECK(has_gap(jvm.again(20).without_cpu_times(), Gap::CpuUnknown));
  CHECK_FALSE(has_gap(jvm, Gap::CpuUnknown));
}

TEST_CASE("a stuck shutdown hook is an error once the grace period is over") {
  const auto after = [](double seconds, const Pose& pose) {
    return StagedJvm(Actor("SIGTERM handler", kJoins, "java.lang.Shutdown.exit").aged(seconds) +
                     Actor("hook", pose, "shop.Outbox.flush").aged(seconds));
  };
  CHECK(outcome(after(20, kWritesSocket)) == "stuck-shutdown error [hook]");
  CHECK(has_gap(after(20, kWritesSocket), Gap::HolderMayReturn));
  CHECK(outcome(after(2, kWritesSocket)) == "stuck-shutdown warning [hook]");
  CHECK(outcome(after(20, kReadsWithTimeout)) == "stuck-shutdown warning [hook]");
  CHECK(outcome(after(2, kWritesSocket).again(45)) == "stuck-shutdown error [hook]");
  CHECK_FALSE(is_error(after(20, kRuns)));
}

TEST_CASE("a peer may always answer yet") {
  const StagedJvm jvm = StagedJvm(Actor("reload", kReadsSocket, "shop.Rates.fetch", kInExecutor)).again(45);
  CHECK(outcome(jvm) == "silent-peer error [reload]");
  CHECK(has_gap(jvm, Gap::PeerMayAnswer));
}

TEST_CASE("a worker that rests with a lock has leaked it") {
  const Actor waiter = Actor("web", kLocks, "shop.Table.get", kInRequest).on("table");
  const StagedJvm jvm(waiter + resting("worker").owns("table"));
  CHECK(outcome(jvm) == "leak error [worker]");
  CHECK(has_gap(jvm, Gap::HolderMayReturn));
  CHECK(outcome(StagedJvm(waiter + prober().owns("table"))) == "healthy");
  CHECK(outcome(StagedJvm(resting("worker").owns("table"))) == "healthy");
}

TEST_CASE("a wait that nobody answers may yet be answered") {
  const StagedJvm jvm = StagedJvm(Actor("web", kAwaitsLatch, "shop.Prices.of", kInRequest)).again(45);
  CHECK(outcome(jvm) == "unanswered-wait error [web]");
  CHECK(has_gap(jvm, Gap::HolderMayReturn));
}

// One idle thread of each, the oldest first.
Cast executors(int count, double seconds_apart) {
  Cast cast;
  for (int pool = 1; pool <= count; ++pool) {
    cast.actors.push_back(resting(fmt::format("pool-{}-thread-1", pool)).aged(1000 - pool * seconds_apart));
  }
  return cast;
}

TEST_CASE("executors that pile up are a leak, and a fixed set is not") {
  CHECK(outcome(StagedJvm(executors(100, 1))) == "thread-leak error [pool-*-thread-*]");
  CHECK(has_gap(StagedJvm(executors(100, 1)), Gap::ThreadsMayEnd));
  CHECK(outcome(StagedJvm(executors(100, 0))) == "healthy");
  CHECK(outcome(StagedJvm(executors(30, 1)).again(20)) == "healthy");
  CHECK(is_error(StagedJvm(executors(10, 1)).then(20, executors(30, 1))));
}

TEST_CASE("threads that follow the load, or that come and go, are no leak") {
  CHECK(outcome(StagedJvm(many(10, resting("web"))).then(20, many(40, resting("web")))) == "healthy");
  CHECK(outcome(StagedJvm(resting("web")).then(20, executors(30, 1))) == "healthy");
  Cast later = executors(60, 1);
  later.actors.erase(later.actors.begin(), later.actors.begin() + 30);
  CHECK(outcome(StagedJvm(executors(30, 1)).then(20, later)) == "healthy");
}

TEST_CASE("idle threads that keep a finished JVM alive are an error in a series") {
  const Actor ended("DestroyJavaVM", kRuns, "", "");
  const Cast cast = ended + resting("worker");
  CHECK(outcome(StagedJvm(cast)) == "cannot-exit warning [worker]");
  CHECK(outcome(StagedJvm(cast).again(20)) == "cannot-exit error [worker]");
  CHECK(has_gap(StagedJvm(cast), Gap::MayBeByDesign));
  const Cast near_misses[] = {resting("worker"),
                              ended + resting("worker").daemon(),
                              ended + resting("worker").timed(),
                              cast + Actor("acceptor", kAccepts).daemon(),
                              cast + Actor("io", kSelects, "", kInEventLoop).daemon(),
                              cast + Actor("link", kReadsSocket, "org.wire.Link.run").daemon(),
                              cast + Actor("job", kSleeps, "shop.Job.step").daemon(),
                              cast + Actor("job", kRuns, "io.netty.Job.step").uses(0.001)};
  for (const Cast& near_miss : near_misses) {
    INFO(&near_miss - near_misses);
    CHECK(outcome(StagedJvm(near_miss).again(20)) == "healthy");
  }
  CHECK(outcome(StagedJvm(cast).with_dumps(select_threads)) == "inconclusive");
}

TEST_CASE("a queue behind a busy holder is a warning, and a thread or two are how locks work") {
  const StagedJvm jvm(prober().holds("table") + many(3, table_user()));
  CHECK(outcome(jvm) == "contention warning [probe]");
  CHECK(has_gap(jvm, Gap::ProgressNotShown));
  CHECK(outcome(StagedJvm(prober().holds("table") + many(2, table_user()))) == "healthy");
  CHECK(outcome(StagedJvm(prober().holds("table") +
                          Actor("ui", kEntersMonitor, "shop.Table.get", kInUserInterface).on("table"))) ==
        "contention warning [probe]");
  const Actor sleeper = Actor("probe", kSleeps, "shop.Table.find").holds("table").uses(0.01);
  CHECK(outcome(StagedJvm(sleeper + table_user()).again(10)) == "contention warning [probe]");
}

TEST_CASE("requests that one dump catches at one line are suspects") {
  const StagedJvm jvm(many(3, prober(kInRequest)));
  CHECK(outcome(jvm) == "suspect warning [probe-*]");
  CHECK(has_gap(jvm, Gap::ProgressNotShown));
  CHECK(outcome(StagedJvm(many(2, prober(kInRequest)))) == "healthy");
  CHECK(outcome(StagedJvm(many(3, prober()))) == "healthy");
}

TEST_CASE("a thread that is said to block others is a suspect") {
  const StagedJvm jvm(prober().with([](DumpedThread& thread) { thread.reported_waiters = 37; }));
  CHECK(outcome(jvm) == "suspect warning [probe]");
  CHECK(has_gap(jvm, Gap::ProgressNotShown));
}

TEST_CASE("the best suspect is the one that others wait for") {
  const StagedJvm jvm(Actor("lone", kReadsSocket, "shop.Mail.send") +
                      Actor("holder", kReadsSocket, "shop.Table.load").holds("table") + table_user());
  CHECK(outcome(jvm) == "suspect warning [holder]");
  CHECK(has_gap(jvm, Gap::ProgressNotShown));
}

}  // namespace
}  // namespace dumpsleuth::testing
