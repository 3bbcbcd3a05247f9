#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

constexpr int kCrowdSize = 2'100;

// Each waits for a reply of its own, and a table has those that `is_listed` chooses.
StagedJvm callers_with(const Cast& others, const std::function<bool(int)>& is_listed, const std::string& more = "") {
  Cast cast = others;
  std::string objects = "table java.lang.Object[]";
  std::string replies;
  for (int number = 0; number < kCrowdSize; ++number) {
    Actor caller = Actor(fmt::format("web-{}", number), kAwaitsLatch,
                         fmt::format("org.wire.Reply.get(reply{}) shop.Prices.of:20", number), kInRequest)
                       .on(fmt::format("latch{}", number));
    cast.actors.push_back(number == 1 ? caller.holds("prices") : caller);
    replies += fmt::format(";reply{0} org.wire.Reply latch=latch{0}", number);
    if (is_listed(number)) objects += fmt::format(" reply{}", number);
  }
  return StagedJvm(cast).heap(objects + replies + ";" + more);
}

std::size_t waiting_behind(const StagedJvm& jvm, std::string_view name) {
  const Judged judged(jvm);
  std::size_t count = 0;
  for (const Resource& resource : judged.analysis.graph().resources) {
    if (!resource.holds.empty() && resource.holds.front().basis == Basis::Derived &&
        judged.analysis.scene().threads[resource.holds.front().thread].name == name)
      count += resource.waiters.size();
  }
  return count;
}

TEST_CASE("a sample of thousands of waiters speaks for them only if it agrees") {
  const Actor loader("loader", kRuns, "shop.Loader.fill(table)");
  CHECK(waiting_behind(callers_with(loader, [](int) { return true; }), "loader") == kCrowdSize);
  CHECK(waiting_behind(callers_with(loader, [](int number) { return number < 1'000; }), "loader") == 1'000);
}

TEST_CASE("no signal is called lost on a sample") {
  const Actor loader("loader", kRuns, "shop.Loader.fill(reply5)");
  CHECK(waiting_behind(callers_with(loader, [](int) { return false; }), "loader") == 1);
}

TEST_CASE("one of thousands of waiters that holds a lock is searched for itself") {
  const Actor loader = Actor("loader", kEntersMonitor, "shop.Loader.fill(reply1)").on("prices");
  const StagedJvm jvm = callers_with(
      loader, [](int number) { return number != 1; }, "static shop.Prices ALL=table");
  CHECK(outcome(jvm) == "deadlock error [loader web-*]");
}

}  // namespace
}  // namespace dumpsleuth::testing
