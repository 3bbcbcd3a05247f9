#include "analyzers/judge/certainty.h"

#include "testing/catch.h"

namespace dumpsleuth {
namespace {

TEST_CASE("a finding is proven only by edges, all of them known") {
  const Scene scene{.threads = std::vector<Thread>(2)};
  WaitGraph graph{.waits = std::vector<std::vector<Wait>>(2)};
  graph.add_wait(0, {graph.add({.holds = {{0, Basis::Read}}})});
  Finding finding{.kind = FindingKind::Leak, .waiters = {0}, .roots = {0}};
  const auto gaps = [&] {
    weigh_certainty(scene, graph, {&finding, 1});
    return *finding.gaps;
  };
  REQUIRE(finding.certainty() == Certainty::Likely);
  REQUIRE(gaps().empty());

  SECTION("a guessed edge") { graph.resources[0].holds[0].basis = Basis::Guessed; }
  SECTION("no edge") { finding.roots.clear(); }
  SECTION("no cause") { finding.kind = FindingKind::UnexplainedWait; }
  SECTION("a cycle that the reduction does not leave") {
    finding.cycle = {{}};
    graph.resources[0].may_free = true;
  }
  CHECK(gaps() == Gaps{Gap::RestsOnGuess});
}

TEST_CASE("a cycle is proven whichever rival has a loan, if neither can go on") {
  const Scene scene{.threads = std::vector<Thread>(2)};
  WaitGraph graph{.waits = std::vector<std::vector<Wait>>(2)};
  graph.add_wait(0, {graph.add({.holds = {{.thread = 0, .basis = Basis::Derived, .rivals = {1}}}})});
  Finding finding{.kind = FindingKind::Deadlock, .roots = {0}, .cycle = {{}}};
  weigh_certainty(scene, graph, {&finding, 1});
  CHECK(finding.gaps == Gaps{Gap::LoanHasRivals});
  graph.add_wait(1, {0});
  weigh_certainty(scene, graph, {&finding, 1});
  CHECK(finding.certainty() == Certainty::Proven);
}

}  // namespace
}  // namespace dumpsleuth
