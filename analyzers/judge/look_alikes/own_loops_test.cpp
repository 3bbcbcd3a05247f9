#include <fmt/core.h>

#include "testing/catch.h"
#include "testing/outcome.h"

// Threads at rest whose stacks look like a task's, and where the application is in a stack.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("a prompt, a pause on a latch and a loop's own poll are no waits") {
  CHECK(outcome(thrice(
            Actor("main", kAwaitsNotify, "org.line.Input.read org.line.Terminal.readKey org.lang.Loop.next", kInMain)
                .timed())) == "healthy");
  const std::string_view foot = "org.apache.log.Service.run java.lang.Thread.run";
  const Actor cleaner =
      Actor("cleaner", kAwaitsLatch, "org.apache.log.Service.pause shop.Cleaner.doWork", foot).timed();
  const Actor raft = Actor("raft", kTakes, "org.apache.log.Client.poll shop.RaftIoThread.doWork", foot).timed();
  CHECK(outcome(StagedJvm(cleaner + raft)) == "healthy");
}

TEST_CASE("a worker in an executor's own kind of queue is idle") {
  const Actor worker("db", kAwaitsCondition, "org.db.Ring.locked org.db.Ring.next juc.ThreadPoolExecutor.getTask",
                     kInExecutor);
  CHECK(outcome(thrice(many(2, worker))) == "healthy");
}

TEST_CASE("a line editor that waits for keys is idle") {
  const auto reading = [](std::string_view reader) {
    const std::string frames = fmt::format("org.edit.PumpStream.wait org.edit.PumpStream.read {}.readLine", reader);
    return thrice(Actor("main", kAwaitsNotify, frames, kInMain));
  };
  CHECK(outcome(reading("org.edit.keymap.Bindings")) == "healthy");
  CHECK(is_error(reading("org.edit.remote.Session")));
}

TEST_CASE("without a main, the application is the few frames between many of one library") {
  const auto place_in = [](std::string_view frames) {
    return std::string(Judged(StagedJvm(Actor("job", kAwaitsLatch, frames))).first_thread().place->class_name);
  };
  CHECK(place_in("org.lib.A.a org.lib.B.b shop.app.Job.step org.lib.C.c") == "shop.app.Job");
  CHECK(place_in("org.lib.A.a shop.app.Job.step org.lib.C.c") == "org.lib.A");
}

}  // namespace
}  // namespace dumpsleuth::testing
