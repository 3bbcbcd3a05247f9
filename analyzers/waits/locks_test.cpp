#include "testing/catch.h"
#include "testing/outcome.h"

// Monitors, synchronizers, read-write locks and class initialisation.
namespace dumpsleuth::testing {
namespace {

Actor mover(const std::string& name, const Pose& pose) { return {name, pose, "shop.Stock.move:21", kInExecutor}; }

Cast monitor_cycle() {
  return mover("a", kEntersMonitor).on("left").holds("right") + mover("b", kEntersMonitor).on("right").holds("left");
}

Cast reentrant_cycle() {
  return mover("a", kLocks).on("left").owns("right") + mover("b", kLocks).on("right").owns("left");
}

void hide_owners(ThreadDump& dump) {
  dump.shows_monitors = dump.shows_synchronizers = false;
  for (DumpedThread& thread : dump.threads) thread.held.clear();
}

TEST_CASE("a cycle of monitors is proven without the JVM's report, and a chain is no cycle") {
  CHECK(outcome(StagedJvm(monitor_cycle() + mover("victim", kEntersMonitor).on("left"))) == "deadlock proven [a b]");
  CHECK(outcome(StagedJvm(mover("a", kEntersMonitor).on("left").holds("right") + mover("b", kRuns).holds("left"))) ==
        "healthy");
}

TEST_CASE("a thread that has just been given a monitor does not wait for itself") {
  CHECK_FALSE(is_error(StagedJvm(mover("a", kEntersMonitor).on("left").holds("left"))));
}

TEST_CASE("a waiter needs its monitor back, whoever notifies it") {
  const Cast cast =
      mover("a", kAwaitsNotify).on("inner").holds("outer") + mover("b", kEntersMonitor).on("outer").holds("inner");
  CHECK(outcome(StagedJvm(cast)) == "deadlock proven [a b]");
}

TEST_CASE("a monitor that two threads seem to hold proves nothing") {
  const StagedJvm jvm(monitor_cycle() + mover("c", kEntersMonitor).on("right").holds("left"));
  CHECK(outcome(jvm) == "deadlock error [a b c]");
  CHECK(has_gap(jvm, Gap::LockOwnerAmbiguous));
}

TEST_CASE("a dump that is not of one instant proves a cycle only when another repeats it") {
  const auto smear = [](ThreadDump& dump) { dump.is_snapshot = false; };
  CHECK(has_gap(StagedJvm(monitor_cycle()).with_dumps(smear), Gap::NotOneInstant));
  CHECK(outcome(StagedJvm(monitor_cycle()).again(5).with_dumps(smear)) == "deadlock proven [a b]");
}

TEST_CASE("an owner that has moved since the dump may have let go") {
  const Actor waiter = mover("a", kEntersMonitor).on("left").owns("right");
  const StagedJvm jvm =
      StagedJvm(waiter + mover("b", kRuns).holds("left")).heap_at(1, waiter + mover("b", kLocks).on("right"));
  CHECK(outcome(jvm) == "deadlock error [a b]");
  CHECK(has_gap(jvm, Gap::LockOwnerMoved));
}

TEST_CASE("a cycle of ReentrantLocks is proven from a dump or a heap, and a timeout makes it no deadlock") {
  CHECK(outcome(StagedJvm(reentrant_cycle())) == "deadlock proven [a b]");
  CHECK(outcome(StagedJvm().heap_at(0, reentrant_cycle())) == "deadlock proven [a b]");
  Cast timed = reentrant_cycle();
  timed.actors[0] = timed.actors[0].timed();
  CHECK(outcome(StagedJvm(timed)) == "timed-deadlock proven [a b]");
}

TEST_CASE("a damaged heap proves nothing") {
  const StagedJvm jvm = StagedJvm().heap_at(0, reentrant_cycle()).with_heap(damage_heap);
  CHECK(outcome(jvm) == "deadlock error [a b]");
  CHECK(has_gap(jvm, Gap::HeapDamaged));
}

TEST_CASE("owners that the dump does not show are guessed, and say what would show them") {
  const StagedJvm locks = StagedJvm(reentrant_cycle()).with_dumps(hide_owners);
  CHECK(outcome(locks) == "deadlock error [a b]");
  CHECK(has_gap(locks, Gap::LockOwnerUnknown));
  CHECK(has_gap(locks, Gap::RestsOnGuess));
  CHECK(has_gap(StagedJvm(monitor_cycle()).with_dumps(hide_owners), Gap::MonitorOwnerUnknown));
  CHECK(has_gap(StagedJvm(many(3, mover("t", kAcquires).on("permits"))), Gap::OwnerNotRecorded));
}

TEST_CASE("a monitor without an owner is between two, unless its waiters stay") {
  const StagedJvm jvm(mover("a", kEntersMonitor).on("left"));
  CHECK(outcome(jvm) == "healthy");
  CHECK(outcome(jvm.again(45)) == "unexplained-wait error []");
}

TEST_CASE("a lock is lost only if the heap lists every thread and its owner is not among them") {
  const StagedJvm jvm = StagedJvm().heap_at(0, mover("a", kLocks).on("left"),
                                            "left exclusiveOwnerThread=ended; ended java.lang.Thread name='ended");
  CHECK(outcome(jvm) == "leak proven []");
  CHECK_FALSE(is_error(jvm.with_heap(list_some_threads)));
}

TEST_CASE("a writer waits for every reader") {
  const auto read_by = [](const std::string& reader) {
    return fmt::format("table exclusiveOwnerThread=null state=65536 firstReader={} firstReaderHoldCount=1", reader);
  };
  const Cast cast = mover("writer", kLocksToWrite).on("table") + mover("reader", kRuns);
  CHECK(outcome(StagedJvm(cast).heap(read_by("writer"))) == "deadlock proven [writer]");
  CHECK(outcome(StagedJvm(cast).heap(read_by("reader"))) == "healthy");
  CHECK(outcome(StagedJvm(cast).heap(read_by("ended"))) == "leak proven []");
  CHECK(has_gap(StagedJvm().heap_at(0, cast, read_by("ended")), Gap::ReaderInFlight));
}

TEST_CASE("initialisers that need each other's class are a deadlock") {
  const Actor first("a", awaits_class("shop.Units"), "shop.Prices.<clinit>");
  CHECK(outcome(StagedJvm(first + Actor("b", awaits_class("shop.Prices"), "shop.Units.<clinit>"))) ==
        "deadlock proven [a b]");
  CHECK(outcome(StagedJvm(first + Actor("b", kRuns, "shop.Units.<clinit>"))) == "healthy");
}

TEST_CASE("a class that the dump does not name needs a second look") {
  const StagedJvm jvm(Actor("a", awaits_class(""), "shop.Prices.<clinit>") +
                      Actor("b", awaits_class(""), "shop.Units.<clinit>"));
  CHECK(has_gap(jvm, Gap::InitialiserUnknown));
  CHECK(bases_of(jvm) == std::set{Basis::Derived});
  CHECK(outcome(jvm.again(5)) == "deadlock proven [a b]");
}

}  // namespace
}  // namespace dumpsleuth::testing
