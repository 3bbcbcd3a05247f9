#include "testing/catch.h"
#include "testing/outcome.h"

// When finding nothing is health.
namespace dumpsleuth::testing {
namespace {

Actor idle_worker() { return {"worker", kAwaitsTask, "", kInExecutor}; }

Unseen unseen_in(const StagedJvm& jvm) {
  const Judged judged(jvm);
  CHECK((judged.analysis.verdict == Verdict::Healthy) == (judged.analysis.unseen == Unseen::Nothing));
  return judged.analysis.unseen;
}

TEST_CASE("threads that the evidence may lack rule out health") {
  const StagedJvm jvm(idle_worker());
  CHECK(unseen_in(jvm) == Unseen::Nothing);
  CHECK(unseen_in(jvm.with_dumps(cut_dump)) == Unseen::LostEvidence);
  CHECK(unseen_in(jvm.with_dumps([](ThreadDump& dump) { dump.lost_lines = 1; })) == Unseen::LostEvidence);
  CHECK(unseen_in(jvm.with_dumps(select_threads)) == Unseen::SomeThreads);
  CHECK(unseen_in(jvm.with_dumps(cut_dump).heap()) == Unseen::Nothing);
  const StagedJvm heap_alone = StagedJvm().heap_at(0, idle_worker());
  CHECK(unseen_in(heap_alone.with_heap(list_some_threads)) == Unseen::NoThreads);
  CHECK(unseen_in(heap_alone.with_heap(damage_heap)) == Unseen::LostEvidence);
}

TEST_CASE("a jstack of a JVM with virtual threads does not show health") {
  const StagedJvm jvm(idle_worker().named("VirtualThread-unparker"));
  CHECK(unseen_in(jvm) == Unseen::VirtualThreads);
  CHECK(unseen_in(jvm.heap()) == Unseen::Nothing);
}

TEST_CASE("a heap does not show whether an initialiser runs or waits") {
  const Actor initialiser("loader", kRuns, "shop.Prices.<clinit>");
  CHECK(unseen_in(StagedJvm().heap_at(0, initialiser)) == Unseen::ClassInitialisation);
  CHECK(unseen_in(StagedJvm(initialiser)) == Unseen::Nothing);
}

TEST_CASE("a JVM that stopped answering is not healthy") {
  Evidence evidence = StagedJvm(idle_worker()).evidence();
  evidence.samples.push_back({.jvm_did_not_answer = true});
  CHECK(outcome(analyze(evidence)) == "inconclusive");
}

TEST_CASE("health is proven by a whole dump and a whole heap in which every thread rests or has moved") {
  const StagedJvm jvm(idle_worker());
  CHECK(outcome(jvm.heap()) == "healthy proven");
  CHECK(outcome(jvm) == "healthy");
  CHECK(outcome(jvm.heap().with_heap(list_some_threads)) == "healthy");
  CHECK(outcome(jvm.with_dumps(select_threads).heap()) == "healthy");
  const Actor busy("worker", kRuns, "shop.Job.step", kInExecutor);
  CHECK(outcome(StagedJvm(busy).heap()) == "healthy");
  CHECK(outcome(jvm.then(10, busy).heap()) == "healthy proven");
  CHECK(outcome(jvm.heap_at(10, busy)) == "healthy proven");
}

TEST_CASE("the same bug on several locks is one finding, and a cause comes before a suspect") {
  Cast cast = Actor("lone", kReadsSocket, "shop.Mail.send");
  for (const std::string pair : {"1", "2"}) {
    cast = cast + Actor("a" + pair, kEntersMonitor, "shop.Stock.move").on("left" + pair).holds("right" + pair) +
           Actor("b" + pair, kEntersMonitor, "shop.Stock.move").on("right" + pair).holds("left" + pair);
  }
  const Judged judged{StagedJvm(cast)};
  CHECK(outcome(judged.analysis) == "deadlock proven [a* b*]");
  CHECK(judged.analysis.findings.size() == 2);
}

TEST_CASE("health is not proven by the name of a call that has never returned") {
  const Actor inbox("inbox", kReadsSocket, "io.nats.Stream.read io.nats.Manager.watch shop.Inbox.check");
  CHECK(outcome(StagedJvm(inbox).again(40).heap()) == "healthy");
  CHECK(outcome(StagedJvm(inbox.uses(0.01)).again(40).heap()) == "healthy proven");
}

TEST_CASE("health is not proven while the application's loop keeps a library's thread") {
  const auto looping_on = [](std::string_view foot) {
    return outcome(thrice(Actor("hub", kTakes, "shop.Hub.drain", foot)).heap());
  };
  CHECK(looping_on("org.tasks.Scheduler$Worker.run java.lang.Thread.run") == "healthy");
  CHECK(looping_on(kOwnThread) == "healthy proven");
}

TEST_CASE("samples of the process tell one call from many where the dumps have no CPU times") {
  const Actor upload = Actor("upload", kReadsSocket, "shop.Bank.upload", kInExecutor).with([](DumpedThread& thread) {
    thread.native_id = 7;
  });
  const auto sampled = [&](double cpu_per_step, const std::string& dump_file) {
    Evidence evidence = thrice(upload).without_cpu_times().evidence();
    for (const int step : {0, 1, 2}) {
      evidence.samples.push_back({.dump_file = dump_file,
                                  .uptime_seconds = 100 + 20 * step,
                                  .threads = {{.native_id = 7, .cpu_seconds = 1 + cpu_per_step * step}}});
    }
    return outcome(analyze(evidence));
  };
  CHECK(sampled(0, "jstack.txt") == "silent-peer error [upload]");
  CHECK(sampled(0.05, "jstack.txt") == "healthy");
  CHECK(sampled(0.05, "") == "suspect warning [upload]");
}

TEST_CASE("a JVM that a sleeping loop keeps from exiting is not proven healthy") {
  const Cast cast = Actor("writer", kSleeps, "org.log.Writer.run").uses(0.01) + Actor("DestroyJavaVM", kRuns, "", "");
  CHECK(outcome(StagedJvm(cast).again(40).heap()) == "healthy");
}

}  // namespace
}  // namespace dumpsleuth::testing
