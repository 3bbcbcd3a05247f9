#include <algorithm>
#include <filesystem>

#include "analyzers/analyze.h"
#include "fuzz/targets.h"
#include "parsers/heap_json/heap_json.h"
#include "src/wording/report.h"
#include "testing/catch.h"

namespace dumpsleuth::fuzz {
namespace {

constexpr std::size_t kCuts = 24;

Bytes saved_input(const std::string& path) { return open_input(path).at(0).content; }

struct Incident {
  explicit Incident(const std::string& name)
      : files(files_in(saved_input(testing::testdata("fuzz/hprof/" + name + ".xz")).view)),
        whole(report_on(read_evidence(files)).verdict) {}

  std::vector<InputFile> files;  // The hprof and the thread dump.
  Verdict whole;
};

std::vector<std::string> incidents() {
  return {"jdk-class-init",    "jdk-dead-owner", "jdk-lock-cycle",      "jedis-and-lock",
          "jedis-and-monitor", "jedis-healthy",  "jedis-cycle-sleeper", "jedis-leak"};
}

InputFile cut(InputFile file, std::size_t size) {
  file.content.view = file.content.view.substr(0, size);
  return file;
}

void check_honest(const Evidence& evidence, Verdict whole) {
  const Report report = report_on(evidence);
  CHECK(std::any_of(report.notes.begin(), report.notes.end(),
                    [](const std::string& note) { return note.find("is cut short") != std::string::npos; }));
  if (evidence.files.size() == 1) CHECK(report.verdict != Verdict::Healthy);
  if (whole < Verdict::Starvation) CHECK(report.verdict != Verdict::Healthy);
  if (report.verdict == Verdict::Leak) CHECK(whole == Verdict::Leak);
  if (report.certainty == Certainty::Proven) CHECK((report.verdict == whole && whole != Verdict::Healthy));
}

TEST_CASE("each saved input runs through its fuzz target") {
  for (const std::filesystem::path& folder : std::filesystem::directory_iterator(testing::testdata("fuzz"))) {
    const auto target = std::ranges::find(targets(), folder.filename().string(), &Target::name);
    REQUIRE(target != targets().end());
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
      INFO(path);
      CHECK_NOTHROW(target->run(saved_input(path).view));
    }
  }
}

TEST_CASE("a cut thread dump says so, and proves nothing false") {
  for (const std::string& name : incidents()) {
    const Incident incident(name);
    const InputFile& dump = incident.files[1];
    const std::size_t first = dump.content.view.find("\n\tat ");
    const std::size_t end = dump.content.view.find("\"VM Thread\"");
    for (std::size_t size = first; size < end; size += end / kCuts) {
      INFO(name << " cut at " << size);
      check_honest(read_evidence({cut(dump, size)}), incident.whole);
      check_honest(read_evidence({cut(dump, size), incident.files[0]}), incident.whole);
    }
  }
}

TEST_CASE("a cut heap says so, shows no leak, and hides no proof of the thread dump") {
  for (const std::string& name : incidents()) {
    const Incident incident(name);
    const Certainty from_dump = report_on(read_evidence({incident.files[1]})).certainty;
    const std::size_t end = incident.files[0].content.view.size();
    for (std::size_t lost = 1; lost < end / 2; lost += end / 2 / kCuts) {
      INFO(name << " without its last " << lost << " bytes");
      const InputFile heap = cut(incident.files[0], end - lost);
      check_honest(read_evidence({heap}), incident.whole);

      Evidence both = read_evidence({heap, incident.files[1]});
      check_honest(both, incident.whole);
      const Report report = report_on(both);
      CHECK(report.certainty == from_dump);
      CHECK(std::none_of(report.resources.begin(), report.resources.end(), [](auto& one) { return one.leaked > 0; }));

      const std::string summary = write_heap_json(*summarize_heap(both));
      both.heaps.back() = read_heap_json("heap.json", summary);
      check_honest(both, incident.whole);
      CHECK(report_on(both).certainty == from_dump);
    }
  }
}

}  // namespace
}  // namespace dumpsleuth::fuzz
