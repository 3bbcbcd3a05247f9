#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "analyzers/analyze.h"
#include "parsers/heap_json/heap_json.h"
#include "src/wording/report.h"
#include "src/wording/words.h"
#include "testing/catch.h"
#include "testing/incidents.h"

// Replays captures of real JVMs against what each hung program recorded of itself.
namespace dumpsleuth {
namespace {

using testing::files_in;
using testing::incident_folders;
using testing::thread_dumps_of;
using testing::truth_in;

using Names = std::multiset<std::string>;

std::string incident_file(const std::string& incident, const std::string& file) {
  return testing::testdata("incidents/" + incident + "/" + file);
}

Names names_of(const Report& report, const std::vector<ThreadIndex>& threads) {
  Names names;
  for (const ThreadIndex thread : threads) names.insert(report.threads[thread].name);
  return names;
}

Names names_in_role(const Report& report, Role role) {
  Names names;
  for (const ReportThread& thread : report.threads) {
    if (thread.role == role) names.insert(thread.name);
  }
  return names;
}

bool is_pool(const Report& report, const ReportResource& pool, const nlohmann::json& truth) {
  std::map<std::string, int> holders;
  for (const Holding& held : pool.holders.value_or(std::vector<Holding>())) {
    holders[report.threads[held.thread].name] += held.count;
  }
  const auto is = [&](const std::optional<std::int64_t>& number, const char* key) {
    return number == truth[key].get<std::int64_t>();
  };
  return is(pool.capacity, "capacity") && is(pool.in_use, "in_use") && is(pool.leaked, "leaked") &&
         is(pool.max_wait_ms, "max_wait_ms") && names_of(report, pool.waiters) == truth["waiters"].get<Names>() &&
         holders == truth["holders"].get<std::map<std::string, int>>();
}

void check_honest(const Report& report, const nlohmann::json& truth) {
  const std::string verdict = truth["verdict"];
  CHECK((report.verdict == Verdict::Healthy) == (verdict == "healthy"));
  if (report.certainty == Certainty::Proven) CHECK(to_string(report.verdict) == verdict);
  for (const ReportFinding& finding : report.findings)
    CHECK(finding.missing.empty() == (finding.certainty == Certainty::Proven));
}

void check_words(const Report& report, const nlohmann::json& truth) {
  if (!truth.contains("says") && !truth.contains("never_says")) return;
  const ReportFinding& finding = report.findings.at(0);
  std::string words = finding.summary + " " + finding.cause;
  for (const Step& step : finding.evidence)
    words += " " + step.topic + " " + step.text + " " + joined(step.details, " ");
  for (const auto& advice : finding.advice) words += " " + advice.text;
  INFO(words);
  if (truth.contains("says")) CHECK(RE2::PartialMatch(words, truth["says"].get<std::string>()));
  if (truth.contains("never_says")) CHECK_FALSE(RE2::PartialMatch(words, truth["never_says"].get<std::string>()));
}

void check_exact(const Report& report, const nlohmann::json& truth) {
  check_honest(report, truth);
  if (!truth.value("provable", true)) return;
  CHECK(to_string(report.verdict) == truth["verdict"].get<std::string>());
  if (truth.contains("owner"))
    CHECK_THAT(report.findings.at(0).title, ContainsSubstring(truth["owner"].get<std::string>()));
  check_words(report, truth);
  if (truth.value("likely", false)) {
    CHECK(report.certainty == Certainty::Likely);
    CHECK(to_string(report.findings.at(0).kind) == truth["cause"].get<std::string>());
    CHECK(std::ranges::includes(names_of(report, report.findings.at(0).culprits), truth["culprits"].get<Names>()));
    return;
  }
  if (report.verdict == Verdict::Deadlock) CHECK(report.certainty == Certainty::Proven);
  CHECK(names_in_role(report, Role::Deadlocked) == truth["deadlocked"].get<Names>());
  CHECK(names_in_role(report, Role::Blocked) == truth["blocked"].get<Names>());
  for (const nlohmann::json& pool : truth["pools"]) {
    if (pool["in_use"] == 0 && pool["waiters"].empty()) continue;
    INFO(pool["endpoint"]);
    CHECK(std::any_of(report.resources.begin(), report.resources.end(),
                      [&](const ReportResource& resource) { return is_pool(report, resource, pool); }));
  }
}

std::string summary_of(const Evidence& evidence) { return write_heap_json(*summarize_heap(evidence)); }

TEST_CASE("each incident is explained from its thread dumps and heap") {
  const std::vector<std::string> folders = incident_folders();
  REQUIRE(folders.size() > 170);
  for (const std::string& folder : folders) {
    INFO(folder);
    std::vector<std::string> paths = thread_dumps_of(folder);
    // Those thread dumps are from after the error.
    if (!truth_in(folder).contains("owner")) check_honest(report_on(open_evidence(paths)), truth_in(folder));
    paths.push_back(files_in(folder, "heap").at(0));
    check_exact(report_on(open_evidence(paths)), truth_in(folder));
  }
}

TEST_CASE("an hprof proves the same alone, and through a small summary without secrets") {
  const std::string incident = GENERATE("booking-deadlock", "portal-leak", "orders-deadlock");
  const std::string hprof = incident_file(incident, "heap.hprof.gz");
  const nlohmann::json truth = truth_in(incident_file(incident, ""));
  const Evidence alone = open_evidence({hprof});
  check_exact(report_on(alone), truth);

  const std::string summary = summary_of(alone);
  CHECK(summary.size() < 2'000'000);
  for (const auto& secret : truth.value("secrets", std::vector<std::string>())) {
    REQUIRE(alone.files.at(0).file.content.view.find(secret) != std::string_view::npos);
    CHECK(summary.find(secret) == std::string::npos);
  }
  Evidence paired = open_evidence({incident_file(incident, "jstack.txt.gz"), hprof});
  const ReportFinding from_hprof = report_on(paired).findings.at(0);
  paired.heaps.back() = read_heap_json("heap.json", summary);
  const Report from_summary = report_on(paired);
  check_exact(from_summary, truth);
  CHECK(from_summary.findings.at(0).fingerprint == from_hprof.fingerprint);
  CHECK(from_summary.findings.at(0).certainty == from_hprof.certainty);
}

TEST_CASE("MAT exports prove the same as the heap, and too few of them prove nothing") {
  const auto with_exports = [](const std::vector<std::string>& exports) {
    std::vector<std::string> paths{incident_file("booking-deadlock", "jstack.txt.gz")};
    for (const std::string& name : exports) paths.push_back(testing::testdata("mat/" + name));
    return open_evidence(paths);
  };
  const nlohmann::json truth = truth_in(incident_file("booking-deadlock", ""));
  Evidence whole = with_exports({"oql-pools.csv", "oql-pipelines.csv", "oql-thread-pipelines.csv"});
  check_exact(report_on(whole), truth);
  whole.heaps.back() = read_heap_json("heap.json", summary_of(whole));
  check_exact(report_on(whole), truth);

  const Evidence pools_only = with_exports({"oql-pools.csv"});
  const Report partial = report_on(pools_only);
  CHECK(partial.certainty == Certainty::Likely);
  CHECK(names_in_role(partial, Role::Deadlocked).empty());
  CHECK_THAT(partial.findings.at(0).missing.at(0).how_to_get, ContainsSubstring("SELECT"));

  // The pools' addresses are from after a collection, and no export names a thread's parkBlocker.
  CHECK(report_on(with_exports({"oql-pools-other-heap.csv"})).certainty == Certainty::Likely);
}

TEST_CASE("captures of different JVMs are refused") {
  const std::string other = GENERATE("heap.json.gz", "jstack.txt.gz");
  const Evidence evidence = open_evidence(
      {incident_file("jedis-cycle-zgc", "jstack.txt.gz"), incident_file("jedis-cycle-shenandoah", other)});
  CHECK_THROWS_WITH(report_on(evidence), ContainsSubstring("is from a different JVM"));
}

TEST_CASE("a fingerprint follows the bug, not the run") {
  const auto fingerprint = [](const std::string& incident) {
    const Evidence evidence =
        open_evidence({incident_file(incident, "jstack.txt.gz"), incident_file(incident, "heap.json.gz")});
    return report_on(evidence).findings.at(0).fingerprint;
  };
  CHECK(fingerprint("jedis-cycle-zgc") == fingerprint("jedis-cycle-shenandoah"));
  // Baselines store fingerprints, so one must not change without a new version.
  CHECK(fingerprint("reference") == "v2-a70328b7a4c512d7");
  CHECK(fingerprint("jedis-cycle-zgc") != fingerprint("reference"));
  CHECK(fingerprint("jedis-cycle-zgc") != fingerprint("jedis-nested-borrow-2.9"));
}

}  // namespace
}  // namespace dumpsleuth
