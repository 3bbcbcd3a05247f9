#include "testing/catch.h"
#include "testing/outcome.h"

// Hooks that never end, and those that take their time.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("a hook that joins the caller of System.exit is in a deadlock") {
  const Actor job("job", kJoins, "java.lang.Shutdown.runHooks java.lang.System.exit shop.Job.fail");
  CHECK(outcome(StagedJvm(job + Actor("shutdown", kJoins, "shop.Service.stop"))) == "deadlock error [job shutdown]");
}

TEST_CASE("a hook that stops a class joins that class's resting thread, and not the caller of System.exit") {
  const Actor job("job", kJoins, "java.lang.Shutdown.runHooks java.lang.System.exit shop.Job.fail");
  const Actor writer("writer", kTakes, "shop.Outbox.drain");
  const Judged judged(thrice(job + Actor("shutdown", kJoins, "shop.Outbox.destroy") + writer));
  CHECK(judged.analysis.verdict == Verdict::Stall);
  CHECK_THAT(outcome(judged.analysis), ContainsSubstring("writer"));
}

TEST_CASE("a hook that gives its workers a deadline to drain is only a warning") {
  const Cast cast = Actor("SIGTERM handler", kJoins, "java.lang.Shutdown.exit") +
                    Actor("mail", kSleeps, "shop.Spooler.deliver", kInExecutor).uses(0.0001);
  const Actor hook("shutdown", kAwaitsTermination, "shop.Spooler.stop");
  CHECK(outcome(thrice(cast + hook.timed())) == "stuck-shutdown warning [mail]");
  CHECK(outcome(thrice(cast + hook)) == "stuck-shutdown error [mail]");
}

}  // namespace
}  // namespace dumpsleuth::testing
