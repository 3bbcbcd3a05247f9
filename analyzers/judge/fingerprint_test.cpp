#include <algorithm>
#include <filesystem>
#include <map>

#include "testing/catch.h"
#include "testing/incidents.h"
#include "testing/outcome.h"

namespace dumpsleuth::testing {
namespace {

bool is_known_by(const Analysis& analysis, const std::string& fingerprint) {
  return std::ranges::any_of(analysis.findings, [&](const Finding& finding) {
    return finding.fingerprint == fingerprint || std::ranges::count(finding.aliases, fingerprint) > 0;
  });
}

TEST_CASE("an incident has one fingerprint with and without its heap, and keeps those that 0.1.0 gave it") {
  const nlohmann::json former = json_in(testdata("incidents/v1-fingerprints.json"));
  std::map<std::string, std::string> fingerprints;
  for (const std::string& folder : incident_folders()) {
    const std::string name = std::filesystem::path(folder).filename();
    const nlohmann::json truth = truth_in(folder);
    // Thread dumps do not show what keeps memory.
    if (truth["verdict"] == "healthy" || (truth["verdict"] == "memory" && !former.contains(name))) continue;
    INFO(name);
    Evidence evidence = open_evidence(captures_of(folder));
    const auto fingerprint = [&](const char* files) {
      const Analysis analysis = analyze(evidence);
      INFO(files << " " << outcome(analysis));
      for (const std::string v1 : former.contains(name) ? former[name][files] : nlohmann::json::array()) {
        CHECK(is_known_by(analysis, v1));
      }
      return analysis.findings.empty() ? "" : analysis.findings.front().fingerprint;
    };
    const std::string with_heap = fingerprint("heap");
    evidence.heaps.clear();
    CHECK(fingerprint("dumps") == with_heap);
    fingerprints[name] = with_heap;
  }

  // One incident of each bug. Those that wait in the same call for a pool share one: dumps cannot tell them apart.
  std::map<std::string, std::string> bugs;
  for (const char* name : {"booking-deadlock",
                           "portal-leak",
                           "orders-deadlock",
                           "spring-boot-leak",
                           "jdk-class-init",
                           "jdk-contention",
                           "jdk-dead-owner",
                           "jdk-executor-future",
                           "jdk-home-made-pool",
                           "jdk-join-cycle",
                           "jdk-latch-starvation",
                           "jdk-lock-cycle",
                           "jdk-monitor-cycle",
                           "jdk-nested-wait",
                           "jdk-pinned-carriers",
                           "jdk-read-upgrade",
                           "jdk-semaphore-cycle",
                           "jdk-semaphore-exhausted",
                           "jdk-stalled-workers",
                           "jdk-two-executors",
                           "jdk-virtual-monitors",
                           "jedis-and-executor",
                           "jedis-and-lock",
                           "jedis-and-stream",
                           "jedis-cycle-list",
                           "jedis-leak",
                           "jedis-native-pipeline",
                           "jedis-nested-borrow",
                           "jedis-queued-tasks",
                           "jedis-stuck-read",
                           "hikari-7.1.0-leak",
                           "hikari-7.1.0-stuck-creation",
                           "hikari-7.1.0-stuck-holders",
                           "c3p0-0.15.1-leak"}) {
    CHECK(bugs.try_emplace(fingerprints.at(name), name).first->second == name);
  }
}

TEST_CASE("a helper that takes locks does not give all bugs one fingerprint") {
  const auto fingerprint = [](const std::string& callers) {
    const Actor first = Actor("a", kLocks, callers).on("left").owns("right");
    const Actor second = Actor("b", kLocks, callers).on("right").owns("left");
    return Judged(StagedJvm(first + second)).analysis.findings.at(0).fingerprint;
  };
  CHECK(fingerprint("shop.Locks.with shop.Stock.move") != fingerprint("shop.Locks.with shop.Seats.swap"));
  CHECK(fingerprint("shop.Stock.move shop.Import.step") == fingerprint("shop.Stock.move shop.Web.post"));
}

}  // namespace
}  // namespace dumpsleuth::testing
