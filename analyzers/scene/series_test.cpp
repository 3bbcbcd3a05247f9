#include "testing/catch.h"
#include "testing/outcome.h"

// Time: what several dumps say of one call.
namespace dumpsleuth::testing {
namespace {

Actor exporter(const Pose& pose = kReadsSocket, int line = 50) {
  return {"export", pose, fmt::format("shop.Rates.fetch:{}", line), kInExecutor};
}

Motion motion_in(const StagedJvm& jvm) { return Judged(jvm).first_thread().history.motion; }

TEST_CASE("the same stack twice is the same call only if the thread has not run") {
  CHECK(outcome(StagedJvm(exporter()).again(45)) == "silent-peer error [export]");
  CHECK(outcome(StagedJvm(exporter().uses(0.001)).again(45)) == "healthy");
  CHECK(motion_in(StagedJvm(exporter(kReadsSocket, 40)).then(45, exporter())) == Motion::Arrived);
}

TEST_CASE("a wait is an error once it is unmoved for 30 s") {
  CHECK(outcome(StagedJvm(exporter())) == "suspect warning [export]");
  CHECK(outcome(StagedJvm(exporter()).again(10).again(20)) == "suspect warning [export]");
  CHECK(sign_of(StagedJvm(exporter()).again(15).again(30)) == Sign::Lasted);
}

TEST_CASE("the same dump twice is one look") { CHECK(motion_in(StagedJvm(exporter()).again(0)) == Motion::Unseen); }

TEST_CASE("elapsed= counts for more than the clocks") {
  const StagedJvm jvm = StagedJvm(exporter()).again(45).with_dumps([](ThreadDump& dump) { dump.epoch_seconds = 0; });
  CHECK(sign_of(jvm) == Sign::Lasted);
}

TEST_CASE("without cpu=, a new awaited object shows a new call and the same one the same call") {
  const auto motion = [](const Pose& pose, const std::string& later) {
    return motion_in(StagedJvm(exporter(pose).on("first")).then(45, exporter(pose).on(later)).without_cpu_times());
  };
  CHECK(motion(kGetsTask, "first") == Motion::Still);
  CHECK(motion(kGetsTask, "second") == Motion::Moves);
  CHECK(motion(kAwaitsCondition, "first") == Motion::Stays);
}

TEST_CASE("another address says nothing once a collection has moved objects") {
  const auto cast = [](const std::string& age) {
    return exporter(kGetsTask).on(age + "-task") + Actor("spare", kAwaitsTask, "", kInExecutor).on(age + "-queue");
  };
  CHECK(motion_in(StagedJvm(cast("young")).then(45, cast("old")).without_cpu_times()) == Motion::Recurs);
}

TEST_CASE("without cpu=, a monitor that is another in every dump is no lasting wait") {
  const auto motion = [](const std::string& second, const std::string& third) {
    const auto on = [](const std::string& monitor) { return exporter(kAwaitsNotify).on(monitor); };
    return motion_in(StagedJvm(on("a")).then(20, on(second)).then(40, on(third)).without_cpu_times());
  };
  CHECK(motion("b", "c") == Motion::Recurs);
  CHECK(motion("b", "b") == Motion::Stays);
  CHECK(motion("b", "a") == Motion::Stays);
}

TEST_CASE("a loop that sleeps until something holds is not cleared by other threads' work") {
  const Actor poller = Actor("signup", kSleeps, "org.apache.until.Condition.await shop.Tenants.open").uses(0.001);
  const Actor checker = Actor("checker", kAwaitsTask, "", kInExecutor).uses(0.001);
  CHECK(outcome(thrice(poller + checker)) == "suspect warning [signup]");
}

TEST_CASE("ThreadInfo's counts stand in for cpu=") {
  const auto after = [](int waits) {
    return exporter(kAwaitsCondition).with([=](DumpedThread& thread) { thread.waited_count = waits; });
  };
  CHECK(motion_in(StagedJvm(after(7)).then(45, after(7)).without_cpu_times()) == Motion::Still);
  CHECK(motion_in(StagedJvm(after(7)).then(45, after(8)).without_cpu_times()) == Motion::Moves);
}

TEST_CASE("an unchanged cpu= that counts in ticks confirms nothing") {
  CHECK(has_gap(StagedJvm(exporter().has_used(46.875)).again(45), Gap::SameCallUnconfirmed));
  CHECK_FALSE(has_gap(StagedJvm(exporter()).again(45), Gap::SameCallUnconfirmed));
}

TEST_CASE("rising CPU is no progress in a wait that polls") {
  const Actor poller("web", kSleeps, "shop.Cache.awaitReady", kInRequest);
  CHECK(outcome(StagedJvm(poller.uses(0.001)).again(45)) == "unanswered-wait error [web]");
  CHECK_FALSE(has_gap(StagedJvm(poller.uses(0.001)).again(45), Gap::SameCallUnconfirmed));
}

TEST_CASE("a wait passes when threads leave that call and none stays in it") {
  const Actor rests("export", kAwaitsTask, "", kInExecutor);
  const StagedJvm first(exporter() + rests.named("other"));
  CHECK(outcome(first.then(45, rests + exporter().named("other"))) == "healthy");
  CHECK(is_error(StagedJvm(exporter() + exporter().named("other").uses(0.001)).again(45)));
}

TEST_CASE("one thread that once left a call does not clear a crowd in it") {
  const Cast resting = many(12, Actor("export", kAwaitsTask, "", kInExecutor));
  const StagedJvm jvm = StagedJvm(resting + exporter().named("other")).then(45, many(12, exporter()));
  CHECK(outcome(jvm) == "suspect warning [export-*]");
}

TEST_CASE("that one thread runs says nothing of another's wait") {
  CHECK(outcome(StagedJvm(exporter() + Actor("report", kSleeps, "shop.Reports.build").uses(0.3)).again(45)) ==
        "silent-peer error [export]");
}

}  // namespace
}  // namespace dumpsleuth::testing
