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
  CHECK(outcome(StagedJvm(prober().has_used(9'000))) == "suspect warning [probe]");
  CHECK(outcome(StagedJvm(many(4, prober().has_used(9'000)))) == "healthy");
  CHECK(outcome(StagedJvm(prober().has_used(3'000))) == "healthy");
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

TEST_CASE("a leak of threads names the other kinds that grow with it") {
  const auto companions = [](int later) {
    const Judged judged(
        StagedJvm(executors(10, 1) + many(2, resting("web"))).then(20, executors(30, 1) + many(later, resting("web"))));
    return judged.analysis.findings.at(0).pile.companions.size();
  };
  CHECK(companions(14) == 1);
  CHECK(companions(2) == 0);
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

TEST_CASE("a thread that may still get work does not keep the JVM from exiting") {
  const Actor ended("DestroyJavaVM", kRuns, "", "");
  const auto is_lingering = [](const StagedJvm& jvm) { return outcome(jvm).starts_with("cannot-exit"); };
  const Cast cast = ended + resting("worker");
  CHECK_FALSE(is_lingering(StagedJvm(ended.named("Signal Dispatcher") + resting("worker"))));
  CHECK_FALSE(is_lingering(StagedJvm(cast).with_dumps([](ThreadDump& dump) { dump.shows_daemons = false; })));
  CHECK_FALSE(is_lingering(StagedJvm(cast + resting("VirtualThread-unparker").daemon())));
  CHECK_FALSE(is_lingering(
      StagedJvm(ended + Actor("ui", kAwaitsCondition, "java.awt.EventQueue.getNextEvent", kInUserInterface))));
  CHECK_FALSE(is_lingering(StagedJvm(ended + Actor("server", kAwaitsLatch, "org.wire.Server.awaitShutdown"))));
  CHECK_FALSE(is_lingering(StagedJvm(ended + resting("worker").uses(0.01)).again(20)));
  CHECK_FALSE(
      is_lingering(StagedJvm(ended + Actor("worker", kRuns, "shop.Job.step", kInExecutor)).then(20, cast).again(40)));
  CHECK(is_lingering(StagedJvm(cast + Actor("mailer", kTakes, "shop.Mailer.run").daemon())));
  CHECK(is_lingering(StagedJvm(cast + Actor("library", kRuns, "io.netty.Job.step").daemon())));
  // A client's loop wakes now and then, though nothing is connected.
  CHECK(is_lingering(StagedJvm(ended + Actor("io", kSelects, "", kInEventLoop).uses(0.001)).again(20).heap()));
}

TEST_CASE("threads that queue for a busy worker's results are saturation") {
  const Actor worker("worker", kRuns, "shop.Quotes.part", kInFutureTask);
  const Cast waiters = many(3, Actor("web", kGetsTask, "shop.Quotes.total", kInRequest).on("part"));
  CHECK(outcome(StagedJvm(worker + waiters)) == "saturation warning [worker]");
  CHECK(outcome(StagedJvm(worker + waiters).heap(executor_of({"worker"}, {"part"}) + "part state=0 runner=null")) ==
        "saturation warning [worker]");
}

TEST_CASE("one waiter that lasts is contention only at a lock without a timeout") {
  const Actor holder = Actor("probe", kSleeps, "shop.Table.find").owns("table").uses(0.01);
  const Actor waiter = Actor("web", kLocks, "shop.Table.get", kInRequest).on("table");
  CHECK(outcome(StagedJvm(holder + waiter).again(10)) == "contention warning [probe]");
  CHECK(outcome(StagedJvm(holder + waiter.timed()).again(10)) == "healthy");
}

TEST_CASE("a queue is shown to advance only when its holder works and its waiters are served") {
  const Actor holder = Actor("probe", kSleeps, "shop.Table.find").owns("table");
  const Actor waiter = Actor("web", kLocks, "shop.Table.get", kInRequest).on("table");
  const auto is_in_doubt = [](const Actor& first, const Actor& others) {
    return has_gap(StagedJvm(first + many(3, others)).again(10), Gap::ProgressNotShown);
  };
  CHECK_FALSE(is_in_doubt(holder.uses(0.01), waiter.uses(0.01)));
  CHECK(is_in_doubt(holder, waiter.uses(0.01)));
  CHECK(is_in_doubt(holder.uses(0.01), waiter));
  CHECK(is_in_doubt(holder.uses(0.01), waiter.uses(0.01).timed()));
}

TEST_CASE("a worker that rests with a write lock has leaked it") {
  const Actor waiter = Actor("web", kLocksToRead, "shop.Table.get", kInRequest).on("table");
  CHECK(outcome(StagedJvm(waiter + resting("worker")).heap("table exclusiveOwnerThread=worker")) ==
        "leak error [worker]");
}

TEST_CASE("a suspect on an event loop comes before a queue, and another after it") {
  const Cast queue = prober().holds("table") + many(3, table_user());
  CHECK(outcome(StagedJvm(queue + Actor("loop", kReadsSocket, "shop.Mail.send", kInEventLoop))) ==
        "suspect warning [loop]");
  CHECK(outcome(StagedJvm(queue + many(6, Actor("mail", kReadsSocket, "shop.Mail.send")))) ==
        "contention warning [probe]");
}

TEST_CASE("a stall in doubt has the verdict inconclusive") {
  const StagedJvm jvm(Actor("DestroyJavaVM", kRuns, "", "") + resting("worker"));
  CHECK(Judged(jvm).analysis.verdict == Verdict::Inconclusive);
  CHECK(Judged(jvm.again(20)).analysis.verdict == Verdict::Stall);
  CHECK(Judged(StagedJvm(prober().holds("table") + many(3, table_user()))).analysis.verdict == Verdict::Starvation);
}

TEST_CASE("a loop that calls one method after another spins only if others wait for it") {
  const auto at = [](const std::string& step, std::string_view foot) {
    return Actor("job", kRuns, step + " shop.Table.rehash:30", foot).uses(0.9).holds("table");
  };
  const auto with = [&](const Cast& others, std::string_view foot = kInExecutor) {
    return outcome(StagedJvm(at("shop.Keys.hash", foot) + others).then(10, at("shop.Keys.equal", foot) + others));
  };
  CHECK(with(table_user()) == "spin error [job]");
  CHECK(with({}) == "healthy");
  CHECK(with(table_user().uses(0.01), kInEventLoop).find("error") == std::string::npos);
}

TEST_CASE("a task that spins beside idle workers holds up nobody") {
  CHECK(outcome(StagedJvm(prober().named("job-1") + resting("job-2")).again(10)) == "spin warning [job-*]");
}

TEST_CASE("a request deep in the JDK's recursion is a suspect") {
  const auto nested = [](const std::string& call, int depth) {
    std::string frames;
    for (int level = 0; level < depth; ++level) frames += call + " ";
    return outcome(StagedJvm(Actor("web", kRuns, frames + "shop.Search.match", kInRequest)));
  };
  CHECK(nested("java.util.regex.Pattern$Loop.match", 30) == "suspect warning [web]");
  CHECK(nested("java.util.regex.Pattern$Loop.match", 5) == "healthy");
  CHECK(nested("shop.Tree.walk", 30) == "healthy");
}

TEST_CASE("requests at one line are no suspects when they sleep, are a library's or were elsewhere before") {
  CHECK(outcome(StagedJvm(many(3, Actor("web", kSleeps, "shop.Table.find", kInRequest)))) == "healthy");
  CHECK(outcome(StagedJvm(many(3, Actor("web", kRuns, "io.netty.Codec.write", kInRequest)))) == "healthy");
  CHECK(outcome(StagedJvm(many(3, resting("probe"))).then(10, many(3, prober(kInRequest)))) == "healthy");
}

TEST_CASE("threads of one name pile up only beyond what load explains") {
  const auto grows = [](const Actor& actor, int later = 30) {
    return outcome(StagedJvm(many(5, actor)).then(20, many(later, actor))).starts_with("thread-leak");
  };
  CHECK(grows(Actor("refresh", kTakes, "shop.Refresher.run")));
  CHECK(grows(Actor("refresh", kSleeps, "shop.Refresher.run")));
  CHECK_FALSE(grows(Actor("refresh", kRuns, "shop.Refresher.run")));
  CHECK_FALSE(grows(Actor("link", kReadsSocket, "org.wire.Link.run")));
  CHECK(grows(Actor("link", kReadsSocket, "org.wire.Link.run"), 300));
}

TEST_CASE("without ages, hundreds of threads of one kind are a leak, but not those of one executor") {
  CHECK(is_error(StagedJvm(many(300, Actor("refresh", kTakes, "shop.Refresher.run"))).without_cpu_times()));
  CHECK_FALSE(is_error(StagedJvm(many(300, resting("web"))).without_cpu_times()));
}

TEST_CASE("threads that are replaced as they end do not pile up") {
  const Actor refresher("refresh", kTakes, "shop.Refresher.run");
  Cast later = many(40, refresher);
  later.actors.erase(later.actors.begin(), later.actors.begin() + 15);
  CHECK(outcome(StagedJvm(many(20, refresher)).then(20, later)) == "healthy");
}

TEST_CASE("a request that has waited long is not healthy, though the thread that it waits for is at work") {
  const Cast cast = Actor("web", kAwaitsLatch, "shop.Prices.of", kInRequest).on("latch") +
                    Actor("loader", kSleeps, "shop.Loader.fill(latch)");
  CHECK(outcome(StagedJvm(cast).again(5).heap()) == "healthy");
  CHECK(outcome(StagedJvm(cast).again(300).heap()) == "suspect warning []");
}

}  // namespace
}  // namespace dumpsleuth::testing
