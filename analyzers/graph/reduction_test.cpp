#include "analyzers/graph/reduction.h"

#include <random>
#include <set>

#include "testing/catch.h"

namespace dumpsleuth {
namespace {

// Each thread holds some units, wants at most one more, and gives everything back when it finishes.
struct PoolSystem {
  std::vector<int> free_units;
  std::vector<std::vector<int>> held;  // By thread and pool.
  std::vector<int> wanted;             // By thread: a pool, or -1.
  std::vector<bool> timed;
};

PoolSystem random_pool_system(std::mt19937& random) {
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  const int pools = 1 + below(3);
  const int threads = 1 + below(6);
  PoolSystem system{.free_units = std::vector<int>(pools), .held = std::vector(threads, std::vector<int>(pools))};
  for (int pool = 0; pool < pools; ++pool) {
    for (int unit = below(3); unit >= 0; --unit) {
      const int fate = below(12);
      if (fate == 0) ++system.free_units[pool];
      if (fate > 1) ++system.held[below(threads)][pool];  // Otherwise it has leaked.
    }
  }
  for (int thread = 0; thread < threads; ++thread) {
    system.wanted.push_back(below(6) == 0 ? -1 : below(pools));
    system.timed.push_back(below(10) == 0);
  }
  return system;
}

WaitGraph graph_of(const PoolSystem& system) {
  WaitGraph graph{.waits = std::vector<std::vector<Wait>>(system.wanted.size())};
  for (const int units : system.free_units) graph.add({.may_free = units > 0});
  for (ThreadIndex thread = 0; thread < system.wanted.size(); ++thread) {
    for (ResourceIndex pool = 0; pool < system.free_units.size(); ++pool) {
      for (int unit = 0; unit < system.held[thread][pool]; ++unit)
        graph.resources[pool].holds.push_back({thread, Basis::Read});
    }
    if (system.wanted[thread] >= 0) {
      graph.add_wait(thread, {static_cast<ResourceIndex>(system.wanted[thread]), system.timed[thread]});
    }
  }
  return graph;
}

// Tries every order in which threads can take a unit, time out and finish.
class ScheduleSearch {
 public:
  explicit ScheduleSearch(const PoolSystem& system) : system_(system), never_(system.wanted.size(), true) {}

  std::vector<bool> never_finishing() {
    explore(std::vector<Phase>(system_.wanted.size(), Phase::Waiting), system_.free_units);
    return never_;
  }

 private:
  enum class Phase { Waiting, Granted, Finished };

  void explore(const std::vector<Phase>& phases, const std::vector<int>& free_units) {
    if (!seen_.insert(phases).second) return;
    for (std::size_t thread = 0; thread < phases.size(); ++thread) {
      const int wanted = system_.wanted[thread];
      const bool is_waiting = phases[thread] == Phase::Waiting;
      if (is_waiting && wanted >= 0 && free_units[wanted] > 0) {
        auto [next, units] = std::pair(phases, free_units);
        next[thread] = Phase::Granted;
        --units[wanted];
        explore(next, units);
      }
      if (phases[thread] == Phase::Granted || (is_waiting && (wanted < 0 || system_.timed[thread]))) {
        auto [next, units] = std::pair(phases, free_units);
        next[thread] = Phase::Finished;
        if (!is_waiting) ++units[wanted];
        for (std::size_t pool = 0; pool < units.size(); ++pool) units[pool] += system_.held[thread][pool];
        never_[thread] = false;
        explore(next, units);
      }
    }
  }

  const PoolSystem& system_;
  std::vector<bool> never_;
  std::set<std::vector<Phase>> seen_;
};

TEST_CASE("reduction leaves exactly the threads that no schedule lets finish") {
  std::mt19937 random(2027);
  int with_stuck_threads = 0;
  constexpr int kSystems = 2000;
  for (int round = 0; round < kSystems; ++round) {
    const PoolSystem system = random_pool_system(random);
    const std::vector<bool> expected = ScheduleSearch(system).never_finishing();
    INFO("system " << round);
    REQUIRE(reduce(graph_of(system), {}).threads == expected);
    with_stuck_threads += std::count(expected.begin(), expected.end(), true) > 0 ? 1 : 0;
  }
  CHECK(with_stuck_threads > kSystems / 5);
  CHECK(with_stuck_threads < kSystems * 4 / 5);
}

TEST_CASE("reduction proves nothing from a doubt, a guess or a contested loan") {
  WaitGraph graph{.waits = std::vector<std::vector<Wait>>(2)};
  graph.add_wait(0, {graph.add({.holds = {{0, Basis::Read}}})});
  const auto is_stuck = [&](Trust trust) -> bool { return reduce(graph, {.trust = trust}).threads[0]; };
  REQUIRE(is_stuck(Trust::Proof));

  SECTION("doubt") { graph.resources[0].gaps.insert(Gap::LockOwnerMoved); }
  SECTION("rival") { graph.resources[0].holds[0].rivals = {1}; }
  CHECK_FALSE(is_stuck(Trust::Proof));
  CHECK(is_stuck(Trust::Evidence));

  graph.resources[0].holds[0].basis = Basis::Guessed;
  CHECK_FALSE(is_stuck(Trust::Evidence));
  CHECK(is_stuck(Trust::Guesses));
}

TEST_CASE("what frees a resource apart from its holders counts only under the right assumption") {
  WaitGraph graph{.waits = std::vector<std::vector<Wait>>(1)};
  graph.add_wait(0, {graph.add({.holds = {{0, Basis::Read}}})});
  Resource& resource = graph.resources[0];
  const auto is_stuck = [&](const Assumptions& assumptions) -> bool { return reduce(graph, assumptions).threads[0]; };

  SECTION("room") {
    resource.may_free = true;
    CHECK_FALSE(is_stuck({.stranded_stay = true}));
    resource.is_stranded = true;
    CHECK_FALSE(is_stuck({}));
    CHECK(is_stuck({.stranded_stay = true}));
  }
  SECTION("an evictor") {
    resource.frees_in_time = true;
    CHECK_FALSE(is_stuck({}));
    CHECK(is_stuck({.timeouts_fire = false}));
  }
  SECTION("a guess that others were left out") {
    resource.gaps = {Gap::RestsOnGuess};
    CHECK_FALSE(is_stuck({.trust = Trust::Evidence}));
    CHECK(is_stuck({.trust = Trust::Guesses}));
  }
}

}  // namespace
}  // namespace dumpsleuth
