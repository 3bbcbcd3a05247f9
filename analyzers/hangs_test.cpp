#include "analyzers/catalogue/libraries.h"
#include "parsers/heap_json/heap_json.h"
#include "testing/catch.h"
#include "testing/incidents.h"
#include "testing/outcome.h"

// Replays testdata/hangs: real JVMs that hang in other ways than in a pool, and healthy ones that look alike.
namespace dumpsleuth::testing {
namespace {

TEST_CASE("each hang gets its answer from its dumps, with its heap, and with no knowledge of its libraries") {
  const Catalogue jdk_alone({&kJdk});
  const std::vector<std::string> folders = incident_folders("hangs");
  REQUIRE(folders.size() >= 20);
  for (const std::string& folder : folders) {
    INFO(folder);
    const nlohmann::json truth = truth_in(folder);
    Evidence evidence = open_evidence(captures_of(folder));
    const auto check_answer = [&](const char* key, const Catalogue& catalogue) {
      INFO(key);
      const Analysis analysis = analyze(evidence, catalogue);
      if (truth.contains(key)) CHECK(outcome(analysis) == truth[key].get<std::string>());
      if (truth["verdict"] == "healthy") CHECK_FALSE(analysis.has_error());
      if (truth["verdict"] != "healthy" && truth["verdict"] != "starvation")
        CHECK(analysis.verdict != Verdict::Healthy);
    };
    if (!evidence.heaps.empty()) {
      check_answer("with_heap", Catalogue::full());
      check_answer("with_jdk_alone", jdk_alone);
    }
    evidence.heaps.clear();
    check_answer("from_dumps", Catalogue::full());
  }
}

TEST_CASE("heap.json shows the same wakers as its hprof") {
  const std::string folder = testdata("hangs/guava-compute-if-absent");
  Evidence evidence = open_evidence({folder + "/jstack-3.txt.gz", folder + "/whole.hprof.xz"});
  const auto answer = [&] {
    const Catalogue jdk_alone({&kJdk});
    const Analysis analysis = analyze(evidence, jdk_alone);
    const Finding& finding = analysis.findings.at(0);
    CHECK(finding.gaps->contains(Gap::WakerInferred));
    return std::tuple(outcome(analysis), finding.culprits, finding.waiters, finding.gaps, finding.fingerprint);
  };
  const auto from_hprof = answer();
  evidence.heaps.back() = read_heap_json("heap.json", write_heap_json(*summarize_heap(evidence)));
  CHECK(answer() == from_hprof);
}

}  // namespace
}  // namespace dumpsleuth::testing
