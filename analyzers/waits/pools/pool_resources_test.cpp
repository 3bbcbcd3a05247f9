#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

Actor borrower(std::string_view locals = "") {
  return {"web", kBorrows, fmt::format("shop.Orders.place:30({})", locals), kInRequest};
}

Actor auditor(std::string_view locals = "") {
  return {"audit", kSleeps, fmt::format("shop.Audit.check:9({})", locals), kInExecutor};
}

// A pool of one, whose loan is in a box.
StagedJvm with_full_pool(const Cast& cast, const std::string& more = "") {
  return StagedJvm(cast).heap(pool_lending({"connection"}, 1) + "box shop.Box open=connection;" + more);
}

TEST_CASE("who has the loan decides what a wait for a full pool is") {
  CHECK(outcome(with_full_pool(borrower("box") + auditor())) == "deadlock proven [web]");
  CHECK(outcome(with_full_pool(borrower() + auditor("box"))) == "saturation warning [audit]");
  CHECK(outcome(with_full_pool(borrower() + auditor())) == "leak proven []");
}

TEST_CASE("a loan that a running thread can reach too is no proof") {
  const StagedJvm jvm = with_full_pool(borrower("connection") + auditor("outer"), "outer inner=box");
  CHECK(outcome(jvm) == "deadlock error [web]");
  CHECK(has_gap(jvm, Gap::LoanHasRivals));
}

TEST_CASE("what a static field or two threads share is held by neither") {
  for (const StagedJvm& jvm : {with_full_pool(borrower("box") + auditor(), "static shop.Registry ALL=box"),
                               with_full_pool(borrower("box") + auditor("box"))}) {
    CHECK(outcome(jvm) == "leak error []");
    CHECK(has_gap(jvm, Gap::LoanStillKept));
  }
}

TEST_CASE("unknown referrers are not absent ones") {
  const StagedJvm jvm = with_full_pool(borrower()).with_heap(forget_referrers);
  CHECK(outcome(jvm) == "leak error []");
  CHECK(has_gap(jvm, Gap::LoanUntraced));
}

}  // namespace
}  // namespace dumpsleuth::testing
