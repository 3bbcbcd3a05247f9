#include <fmt/core.h>

#include "testing/catch.h"
#include "testing/outcome.h"

// Threads that keep coming, and sets that are only large.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("readers that pile up are a leak, and a fixed set is not") {
  const Actor reader("reader", kReadsSocket, "org.dir.Message.readResponse org.dir.ConnectionReader.run");
  CHECK(outcome(StagedJvm(many(20, reader)).then(20, many(50, reader))) == "thread-leak error [reader-*]");
  CHECK(outcome(thrice(many(50, reader))) == "healthy");
}

TEST_CASE("one dump suspects threads whose ages show that more keep coming") {
  const auto aged = [](double youngest, double step) {
    Cast cast;
    for (int count = 0; count < 12; ++count) {
      const std::string name = fmt::format("ssh[7a30d1e{:x}]-thread-1", count);
      cast = cast + Actor(name, kAwaitsTask, "", kInExecutor).aged(youngest + count * step);
    }
    return outcome(StagedJvm(cast));
  };
  CHECK(aged(5, 10).starts_with("thread-leak warning"));
  CHECK(aged(500, 10) == "healthy");
}

}  // namespace
}  // namespace dumpsleuth::testing
