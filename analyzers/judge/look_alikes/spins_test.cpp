#include <set>

#include "testing/catch.h"
#include "testing/outcome.h"

// CPU that gets nowhere, and CPU that does work.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("a mounted virtual thread burns its carrier's CPU") {
  const auto on_carrier_using = [](double share) {
    const Cast cast = Actor("carrier", kCarries).uses(share) + Actor("hook", kRuns, "shop.Hooks.count");
    return thrice(cast).with_dumps([](ThreadDump& dump) {
      const DumpedThread hook = dump.threads.back();
      dump.threads.pop_back();
      dump.mounted.push_back({.name = hook.name, .id = hook.id, .stack = hook.stack});
      dump.mounted.back().is_virtual = true;
      dump.threads.back().carried_id = hook.id;
    });
  };
  CHECK(outcome(on_carrier_using(0.9)) == "spin warning [hook]");
  CHECK_FALSE(outcome(on_carrier_using(0.001)).starts_with("spin"));
}

TEST_CASE("a thread that burns under another name each time does one task after another") {
  const auto named = [](const std::string& name) {
    return Actor("job", kRuns, "shop.Rows.sum", kInExecutor).uses(1).with([name](DumpedThread& thread) {
      static std::set<std::string> kept;
      thread.name = *kept.insert(name).first;
    });
  };
  CHECK(outcome(StagedJvm(named("task 6")).then(20, named("task 27")).then(40, named("task 40"))) == "healthy");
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

TEST_CASE("native code that only wakes now and then is in one call") {
  const Actor step("mail", kRuns, "org.store.Native.step:native shop.Outbox.add", kInExecutor);
  CHECK(outcome(thrice(step.uses(0.001))) == "silent-peer error [mail]");
  CHECK(outcome(thrice(step.uses(0.2))) == "healthy");
}

TEST_CASE("a loop around a read that returns at once is a spin, and a slow stream is not") {
  const Actor copy("copy", kReadsSocket, "shop.Upload.fetchAll", kInExecutor);
  CHECK(outcome(thrice(copy.uses(0.9))) == "spin warning [copy]");
  CHECK(outcome(thrice(copy.uses(0.01))) == "healthy");
}

TEST_CASE("a request that burns in its helpers is a spin if its fellows have next to nothing to do") {
  const auto serving = [](double fellows_share) {
    const auto cast = [&](const std::string& helper) {
      return Actor("web-1", kRuns, helper + " shop.Search.parse:9", kInRequest).uses(0.5) +
             Actor("web-2", kAwaitsTask, "", kInExecutor).uses(fellows_share);
    };
    return StagedJvm(cast("shop.Lexer.peek")).then(20, cast("shop.Lexer.skip")).then(40, cast("shop.Lexer.peek"));
  };
  CHECK(outcome(serving(0.001)) == "spin error [web-*]");
  CHECK(outcome(serving(0.4)) == "healthy");
}

TEST_CASE("a pattern that backtracks in every dump is a spin though nobody waits") {
  const auto matching = [](int depth) {
    std::string frames;
    for (int level = 0; level < depth; ++level) frames += "java.util.regex.Pattern$Loop.match ";
    return outcome(thrice(Actor("mail", kRuns, frames + "shop.Mails.check", kInExecutor).uses(1)));
  };
  CHECK(matching(30) == "spin error [mail]");
  CHECK(matching(3) == "spin warning [mail]");
}

TEST_CASE("a library's native code that burns under a lock is a spin, and one call after another is not") {
  const Actor query = Actor("report", kRuns, "org.db.Engine.step:native shop.Tree.depth:18").holds("engine").uses(0.7);
  const Actor behind = Actor("other", kEntersMonitor, "org.db.Engine.prepare shop.Tree.depth:18").on("engine");
  CHECK(outcome(thrice(query + behind)) == "spin error [report]");
  CHECK(outcome(StagedJvm(query.has_used(90'000) + behind)) == "spin warning [report]");
  CHECK_FALSE(is_error(thrice(query + behind.uses(0.3))));
}

TEST_CASE("a periodic task that burns in one call of a library stops a scheduler that has no other thread") {
  const Actor task = Actor("timer-1", kRuns, "org.dates.Rule.next shop.Plans.renew:12",
                           "juc.FutureTask.runAndReset juc.ThreadPoolExecutor.runWorker java.lang.Thread.run")
                         .uses(1);
  const Actor main("main", kAwaitsLatch, "", kInMain);
  CHECK(outcome(thrice(task + main)) == "spin error [timer-*]");
  CHECK(outcome(thrice(task + main + Actor("timer-2", kAwaitsDueTask, "", kInExecutor))) == "spin warning [timer-*]");
}

TEST_CASE("a spin that takes the carriers is an error while virtual threads wait for one") {
  const auto make_virtual = [](DumpedThread& thread) { thread.is_virtual = true; };
  const Cast spinning = Actor("busy", kRuns, "shop.Feed.poll:7").uses(1).with(make_virtual) +
                        Actor("carrier", kCarries).uses(1).with([](DumpedThread& thread) { thread.carried_id = 1; });
  CHECK(outcome(thrice(spinning + many(8, Actor("queued", kRuns, "", "").with(make_virtual)))) == "spin error [busy]");
  CHECK_FALSE(is_error(thrice(spinning)));
}

}  // namespace
}  // namespace dumpsleuth::testing
