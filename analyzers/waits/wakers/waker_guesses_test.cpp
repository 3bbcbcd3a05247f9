#include "testing/catch.h"
#include "testing/outcome.h"

// Who can end a wait, from the look of the stacks.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("a callback that waits on its event loop for that library's answer waits for itself") {
  const std::string_view call = "org.wire.Reply.get shop.Prices.refresh";
  const StagedJvm jvm(Actor("loop", kJoinsStage, call, kInEventLoop));
  CHECK(outcome(jvm) == "deadlock error [loop]");
  CHECK(has_gap(jvm, Gap::RestsOnGuess));
  CHECK(outcome(StagedJvm(Actor("web", kJoinsStage, call, kInRequest) + Actor("loop", kSelects, "", kInEventLoop))) ==
        "suspect warning [web]");
}

TEST_CASE("workers that all wait for tasks starve their executor, unless one is free") {
  const Cast workers = many(2, Actor("quote", kGetsTask, "shop.Quotes.total", kInFutureTask));
  CHECK(outcome(StagedJvm(workers)) == "deadlock error [quote-*]");
  CHECK_FALSE(is_error(StagedJvm(workers + Actor("quote-3", kAwaitsTask, "", kInExecutor))));
  CHECK_FALSE(is_error(StagedJvm(workers + Actor("other", kRuns, "shop.Quotes.part", kInFutureTask))));
  CHECK_FALSE(is_error(StagedJvm(workers.actors[0])));
}

TEST_CASE("the odd one out behind a waiter's lock may be what it waits for, and the crowd is not") {
  const Actor holder = Actor("reload", kAwaitsLatch, "shop.Rates.reload", kInExecutor).holds("rates");
  const Cast crowd = many(4, Actor("web", kEntersMonitor, "shop.Rates.of", kInRequest).on("rates"));
  CHECK(outcome(StagedJvm(holder + crowd + Actor("feed", kEntersMonitor, "shop.Rates.store").on("rates"))) ==
        "deadlock error [feed reload]");
  CHECK(outcome(StagedJvm(holder + crowd)) == "unanswered-wait error [reload]");
}

TEST_CASE("the callers of a library wait for its own thread, which is the culprit") {
  const Cast callers = Actor("main", kSleeps, "", kInMain) +
                       many(3, Actor("web", kPuts, "org.wire.Appender.append shop.Orders.place", kInRequest));
  CHECK(outcome(StagedJvm(callers + Actor("appender", kWritesPipe, "org.wire.Appender$Worker.run")).again(45)) ==
        "stuck-holders error [appender]");
  CHECK(outcome(StagedJvm(callers + Actor("other", kSleeps, "org.clock.Ticks.run")).again(45)) ==
        "unanswered-wait error [web-*]");
}

TEST_CASE("a guessed waker at work does not make a wait healthy") {
  const Actor worker("other", kRuns, "shop.Quotes.part", kInFutureTask);
  CHECK(outcome(StagedJvm(Actor("web", kGetsTask, "shop.Quotes.total", kInRequest) + worker)) == "suspect warning []");
  CHECK(outcome(StagedJvm(Actor("main", kGetsTask, "shop.Quotes.total", kInMain) + worker)) == "suspect warning []");
}

}  // namespace
}  // namespace dumpsleuth::testing
