#include "testing/catch.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

StagedJvm having_thrown(const std::string& message) {
  return StagedJvm(Actor("job", kRuns, "shop.Job.step")).with_dumps([=](ThreadDump& dump) {
    dump.memory = {.error = "java.lang.OutOfMemoryError", .message = message, .current_thread = "job"};
  });
}

TEST_CASE("a dump's OutOfMemoryError is an error that says what would explain it") {
  CHECK(has_gap(having_thrown("Java heap space"), Gap::MemoryNeedsHeap));
  CHECK(has_gap(having_thrown("unable to create native thread"), Gap::NativeLimitUnknown));
}

// A heap of at most 100 MB, of which one field keeps so many.
MemoryAccount account_keeping(std::uint64_t megabytes) {
  MemoryAccount account{.live_bytes = megabytes << 20};
  account.gauges.max_bytes = 100 << 20;
  account.owners = {{.keeper = {Keeper::Kind::StaticField, "shop.Cache", "ALL"},
                     .is_applications = true,
                     .entries = 100'000,
                     .bytes = megabytes << 20}};
  return account;
}

StagedJvm with_account(const StagedJvm& jvm, const MemoryAccount& account) {
  return jvm.heap().with_heap([=](FactHeap& heap) { heap.set_account(account); });
}

TEST_CASE("no heap proves that its memory would never have been freed") {
  const StagedJvm thrown = having_thrown("Java heap space");
  const StagedJvm calm(Actor("finalizer", kSleeps, "shop.File.finalize java.lang.ref.Finalizer$FinalizerThread.run"));
  CHECK(has_gap(with_account(thrown, account_keeping(90)), Gap::GrowthUnseen));
  CHECK(has_gap(with_account(thrown, account_keeping(5)), Gap::RequestedSizeUnknown));
  CHECK(
      has_gap(with_account(with_account(calm, account_keeping(20)).again(60), account_keeping(50)), Gap::GrowthMayEnd));

  MemoryAccount account = account_keeping(5);
  const StagedJvm out_of_classes = having_thrown("Metaspace");
  CHECK(has_gap(with_account(out_of_classes, account), Gap::GrowthUnseen));
  SECTION("loaders") {
    account.loaders.emplace();
    CHECK(has_gap(with_account(out_of_classes, account), Gap::OtherPins));
  }
  SECTION("an error that is over") {
    account.gauges.earlier_error = MemoryKind::Heap;
    CHECK(has_gap(with_account(calm, account), Gap::ErrorIsPast));
  }
  SECTION("the finalizer") {
    account.finalizable_bytes = 80 << 20;
    account.gauges.finalizer_queue = 50'000;
    CHECK(outcome(with_account(calm, account)) == "memory error [finalizer]");
    CHECK(has_gap(with_account(calm, account), Gap::TooBrief));
  }
}

TEST_CASE("a backlog in direct memory runs out a little below the limit, and a cache may rest there") {
  const auto outcome_with = [](MemoryOwner::Use use, std::uint64_t megabytes) {
    MemoryAccount account = account_keeping(5);
    account.gauges.max_direct_bytes = 100 << 20;
    account.gauges.direct_bytes = account.live_native_bytes = account.owners[0].native_bytes = megabytes << 20;
    account.owners[0].use = use;
    return outcome(with_account(StagedJvm(Actor("job", kSleeps, "shop.Job.step")), account));
  };
  CHECK(outcome_with(MemoryOwner::Use::Queue, 92) == "memory error []");
  CHECK(outcome_with(MemoryOwner::Use::Queue, 80) == "healthy");
  CHECK(outcome_with(MemoryOwner::Use::Collection, 92) == "healthy");
}

TEST_CASE("a full heap comes before a stall, unless it is that stall's backlog, and after a proven deadlock") {
  const auto first_with = [](const Cast& cast, MemoryOwner::Use use) {
    MemoryAccount account = account_keeping(90);
    account.gauges.earlier_error = MemoryKind::Heap;
    account.owners[0].use = use;
    return outcome(with_account(StagedJvm(cast).again(45), account));
  };
  const Actor reader("reload", kReadsSocket, "shop.Rates.fetch", kInExecutor);
  CHECK(first_with(reader, MemoryOwner::Use::Collection) == "memory error []");
  CHECK(first_with(reader, MemoryOwner::Use::Tasks) == "silent-peer error [reload]");
  CHECK(first_with(reader, MemoryOwner::Use::Queue) == "silent-peer error [reload]");
  CHECK(first_with(Actor("a", kLocks, "shop.Stock.move").on("left").owns("right") +
                       Actor("b", kLocks, "shop.Stock.move").on("right").owns("left"),
                   MemoryOwner::Use::Collection) == "deadlock proven [a b]");
}

}  // namespace
}  // namespace dumpsleuth::testing
