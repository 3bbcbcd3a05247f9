#include "testing/catch.h"
#include "testing/outcome.h"

// Which moment is judged, when the captures show several.
namespace dumpsleuth::testing {
namespace {

Cast lock_cycle() {
  return Actor("a", kEntersMonitor, "shop.Stock.move:21").on("left").holds("right") +
         Actor("b", kEntersMonitor, "shop.Stock.move:21").on("right").holds("left");
}

Cast reload_with_queue() {
  return Actor("reload", kReadsSocket, "shop.Rates.fetch:50", kInExecutor).holds("rates") +
         many(3, Actor("web", kEntersMonitor, "shop.Rates.of:21", kInRequest).on("rates"));
}

Cast reload_at_rest() {
  return Actor("reload", kAwaitsTask, "", kInExecutor) + many(3, Actor("web", kAwaitsTask, "", kInExecutor));
}

TEST_CASE("a log of two runs is judged by the worse") {
  Evidence evidence = StagedJvm(lock_cycle()).then(30, Actor("a", kSleeps) + Actor("b", kSleeps)).evidence();
  evidence.dumps[1].file = evidence.dumps[0].file;
  for (DumpedThread& thread : evidence.dumps[1].threads) thread.vm_address += 1;
  const Analysis analysis = analyze(evidence);
  CHECK(outcome(analysis) == "deadlock proven [a b]");
  CHECK(analysis.jvms == 2);
  CHECK(analysis.timeline.size() == 2);
}

TEST_CASE("a hang that ends before the last dump is still reported, and a blip is not") {
  const Judged ended(thrice(reload_with_queue()).then(60, reload_at_rest()));
  CHECK(outcome(ended.analysis) == "stuck-holders error [reload]");
  CHECK(ended.analysis.clear_again == &ended.evidence.dumps.back());
  CHECK(outcome(StagedJvm(reload_with_queue()).then(20, reload_at_rest()).again(40)) == "healthy");
}

TEST_CASE("a heap of another moment does not take back a hang that has lasted") {
  const StagedJvm hung = StagedJvm(reload_with_queue()).again(45);
  const Judged judged(hung.heap_at(GENERATE(-60, 60), reload_at_rest()));
  CHECK(outcome(judged.analysis) == "stuck-holders error [reload]");
  CHECK(judged.analysis.unused_heap == judged.evidence.latest_heap());
}

TEST_CASE("a heap clears a suspect only by showing it move, later") {
  const StagedJvm suspected(reload_with_queue());
  CHECK(outcome(suspected.heap_at(20, reload_at_rest())) == "healthy proven");
  CHECK(outcome(suspected.heap_at(-20, reload_at_rest())) == "suspect warning [reload]");
  CHECK(outcome(suspected.heap_at(20, reload_at_rest()).with_heap(damage_heap)) == "suspect warning [reload]");
}

TEST_CASE("no heap takes back a proof") {
  CHECK(outcome(StagedJvm(lock_cycle()).heap_at(-20, Actor("a", kSleeps) + Actor("b", kSleeps))) ==
        "deadlock proven [a b]");
}

TEST_CASE("of several heaps the worst is judged") {
  const Actor borrower("web", kBorrows, "shop.Orders.place:30(connection)", kInRequest);
  const StagedJvm jvm = StagedJvm()
                            .heap_at(0, borrower, pool_lending({"connection"}, 1))
                            .heap_at(60, Actor("web", kAwaitsTask, "", kInExecutor));
  CHECK(outcome(jvm) == "deadlock proven [web]");
}

TEST_CASE("a later capture takes back an error of one look") {
  const Cast at_rest = many(24, Actor("web", kAwaitsTask, "", kInExecutor));
  const StagedJvm crowded(many(24, Actor("web", kReadsSocket, "shop.Partner.fetch", kInRequest)));
  REQUIRE(is_error(crowded));
  CHECK(outcome(crowded.then(20, at_rest)) == "healthy");
  CHECK(outcome(crowded.heap_at(20, at_rest)) == "healthy proven");
}

TEST_CASE("a spin that has ended is still reported") {
  const Actor loop = Actor("loop", kRuns, "shop.Table.find", kInEventLoop).uses(0.9);
  const Actor rests = Actor("loop", kSelects, "", kInEventLoop).uses(0.9);
  CHECK(outcome(StagedJvm(loop).again(10).then(20, rests)) == "spin error [loop]");
}

TEST_CASE("a wait without a culprit that has lasted is still reported") {
  const Actor borrower("web", kBorrows, "shop.Orders.place", kInRequest);
  CHECK(outcome(StagedJvm(borrower).again(45).then(60, Actor("web", kAwaitsTask, "", kInExecutor))) ==
        "unexplained-wait error []");
}

TEST_CASE("a heap of the same moment knows better than a guess") {
  const Actor borrower("web", kBorrows, "shop.Orders.place", kInRequest);
  const StagedJvm jvm(borrower + Actor("main", kSleeps, "shop.Audit.check(connection)", kInMain));
  REQUIRE(outcome(jvm) == "unexplained-wait error []");
  CHECK(outcome(jvm.heap_at(-1, borrower + Actor("main", kSleeps, "shop.Audit.check(connection)", kInMain),
                            pool_lending({"connection"}, 1))) == "saturation warning [main]");
}

TEST_CASE("the timeline counts each dump's threads") {
  const Judged judged(StagedJvm(reload_with_queue() + Actor("job", kRuns, "shop.Job.step")).then(10, reload_at_rest()));
  const std::vector<Census>& timeline = judged.analysis.timeline;
  CHECK(std::vector{timeline.at(0).idle, timeline[0].working, timeline[0].waiting, timeline.at(1).idle} ==
        std::vector{0, 2, 3, 4});
}

}  // namespace
}  // namespace dumpsleuth::testing
