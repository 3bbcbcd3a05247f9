#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "src/output/escape.h"
#include "src/output/json.h"
#include "src/output/markdown.h"
#include "src/reports/diagram.h"
#include "src/reports/phrases.h"
#include "src/reports/thread_groups.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

constexpr std::array<Frame, 2> kBorrowing{
    {{"java.lang.Thread", "park", "", Frame::kNative}, {"com.shop.Cart", "load", "Cart.java", 42}}};

ThreadIndex add_waiter(Report& report, Role role, ResourceIndex pool) {
  const auto index = static_cast<ThreadIndex>(report.threads.size());
  report.threads.push_back({.name = fmt::format("http-8080-exec-{}", index),
                            .id = index + 10,
                            .role = role,
                            .stack = kBorrowing,
                            .application_frame = FrameRef(&kBorrowing[1]),
                            .waits_for = pool,
                            .citation = {"dumps/jstack.txt", 5 * index + 1}});
  report.resources[pool].waiters.push_back(index);
  return index;
}

// Each pool is held by two threads that wait for the next, and has three more waiters.
Report ring_of_pools(ResourceIndex count) {
  Report report{.verdict = Verdict::Deadlock, .certainty = Certainty::Proven, .summary = "The summary."};
  ReportFinding finding{.kind = FindingKind::Deadlock,
                        .certainty = Certainty::Proven,
                        .title = "The title",
                        .cause = "The cause.",
                        .evidence = {{"Who waits", "They do.", {"a detail"}, {"dumps/jstack.txt", 7, 0xabc0, 1}}},
                        .advice = {{"Borrow in order."}}};
  for (ResourceIndex pool = 0; pool < count; ++pool) {
    const std::string endpoint = fmt::format("redis:{}", 7000 + pool);
    report.resources.push_back({ResourceKind::Pool,
                                "JedisPool",
                                endpoint,
                                "JedisPool " + endpoint,
                                0x1000 + pool,
                                2,
                                2,
                                0,
                                kNoTimeout,
                                {},
                                std::vector<Holding>()});
    finding.resources.push_back(pool);
  }
  for (ResourceIndex pool = 0; pool < count; ++pool) {
    for (int i = 0; i < 2; ++i) {
      finding.culprits.push_back(add_waiter(report, Role::Deadlocked, (pool + 1) % count));
      report.resources[pool].holders->push_back({finding.culprits.back(), 1});
    }
    for (int i = 0; i < 3; ++i) finding.victims.push_back(add_waiter(report, Role::Blocked, pool));
  }
  report.findings = {finding};
  report.dumps = {{.file = "dumps/jstack.txt", .dialect = "hotspot", .java_threads = static_cast<int>(5 * count)}};
  report.heap = {.file = "my dumps/heap.hprof", .format = "hprof"};
  return report;
}

void put_everywhere(Report& report, const std::string& text) {
  report.summary = report.heap->file = report.dumps[0].file = report.dumps[0].time = text;
  report.dumps.push_back(report.dumps[0]);
  report.symptoms = report.notes = {text};
  for (ReportThread& thread : report.threads) thread.name = text;
  for (ReportResource& pool : report.resources) pool.endpoint = pool.type = pool.label = text;
  ReportFinding& finding = report.findings[0];
  finding.title = finding.summary = finding.cause = finding.permanence = text;
  finding.evidence = {{text, text, {text}, {text, 1, 0xabc0, 0}}};
  finding.advice = {{text}};
}

std::vector<std::string> arrows_of(const Diagram& graph) {
  std::vector<std::string> arrows;
  for (const auto& [from, to, label, in_cycle] : graph.arrows) {
    arrows.push_back(
        fmt::format("{} {} {} {}", graph.boxes[from].title, label, in_cycle ? "=>" : "->", graph.boxes[to].title));
  }
  return arrows;
}

}  // namespace

TEST_CASE("the text report gives the verdict first and a way to check each step") {
  Report report = ring_of_pools(2);
  const std::vector<std::string> paths{report.heap->file};
  const std::string text = text_report({.report = report, .paths = paths});
  CHECK(text.starts_with("Deadlock (proven): The summary.\n"));
  CHECK_THAT(text, ContainsSubstring("JedisPool  redis:7001  2 of 2        2        5  none\n"));
  CHECK_THAT(text, ContainsSubstring("1. Who waits [jstack.txt:7]: They do.\n"));
  CHECK_THAT(text, ContainsSubstring("$ dumpsleuth heap inspect 'my dumps/heap.hprof' 0xabc0\n"));
  CHECK_THAT(text,
             ContainsSubstring("6 blocked on 2 pools: http-8080-exec-*\n    at com.shop.Cart.load(Cart.java:42)"));

  report.heap->format = "mat";
  CHECK_THAT(text_report({report}),
             ContainsSubstring("[jstack.txt:7, object 0xabc0]") && !ContainsSubstring("inspect"));
}

TEST_CASE("the text report stays short unless it is verbose") {
  Report report = ring_of_pools(300);
  report.findings.resize(200, report.findings[0]);
  report.notes.resize(200, "A note.");
  CHECK(lines_of(text_report({report})).size() <= 100);

  const std::string verbose = text_report({.report = report, .verbose = true});
  CHECK_THAT(verbose,
             ContainsSubstring("\"http-8080-exec-1499\" #1509 waits for JedisPool redis:7299 [jstack.txt:7496]"));
  CHECK_THAT(verbose, !ContainsSubstring("And "));
}

TEST_CASE("the JSON report has null for what the evidence does not show") {
  Report report = ring_of_pools(1);
  report.resources.push_back({.kind = ResourceKind::Monitor, .type = "Object"});
  report.threads[0].name = "bad \xff";
  const auto json = nlohmann::json::parse(json_report({report}));
  CHECK(json["pools"].size() == 1);
  CHECK(json["pools"][0]["max_wait_ms"] == -1);
  CHECK(json["pools"][0]["holders"][0] == nlohmann::json{{"name", "bad \uFFFD"}, {"id", 10}, {"count", 1}});
  CHECK(json["resources"][0]["holders"].is_null());
  CHECK(json["dumps"][0]["jvm_reported_deadlocked"].is_null());
  CHECK(json["deadlocked"].size() == 2);
  CHECK(json["blocked"].size() == 3);
}

TEST_CASE("the JSON report's lists of threads are printed as the rest is, whatever the names") {
  Report report = ring_of_pools(2);
  put_everywhere(report, GENERATE("web", "", "a \"#threads\": 0 }", "{\n \"#threads\": 1\n}", "caf\u00e9\x1b\x7f\\"));
  report.threads[1].id.reset();
  const std::string text = json_report({report});
  const Json json = Json::parse(text);
  CHECK(json["blocked"][0]["name"] == report.summary);
  CHECK(json["deadlocked"][1]["id"].is_null());
  CHECK(json_text(json) == text);
}

TEST_CASE("the graph draws many like pools as one box, and a few apart") {
  const Report many = ring_of_pools(5);
  CHECK(arrows_of(diagram_of({many})) ==
        std::vector<std::string>{"5 pools (JedisPool) 10 held by => 10 deadlocked threads",
                                 "10 deadlocked threads wait for more => 5 pools (JedisPool)",
                                 "15 blocked threads wait for -> 5 pools (JedisPool)"});
  CHECK(diagram_of({.report = many, .verbose = true}).boxes.size() == 15);

  Report few = ring_of_pools(2);
  few.resources[1].leaked = 7;
  const std::vector<std::string> arrows = arrows_of(diagram_of({few}));
  CHECK(arrows.size() == 7);
  CHECK(arrows.back() == "JedisPool redis:7001 lent out -> 7 leaked");
}

TEST_CASE("text from a dump stays text in every format") {
  Report report = ring_of_pools(2);
  put_everywhere(report, "<img src=x>\"]; \x1b[2J\n# title \xff\xe2\x80\xae");
  for (const auto format : {text_report, json_report, markdown_report, html_report, dot_report}) {
    CHECK_THAT(format({.report = report, .verbose = true}),
               !ContainsSubstring("\x1b") && !ContainsSubstring("\n# title") && !ContainsSubstring("\xff") &&
                   !ContainsSubstring("\xe2\x80\xae"));
  }
  CHECK_THAT(html_report({report}), !ContainsSubstring("<img"));
  CHECK_THAT(dot_report({report}), !ContainsSubstring(">\"]"));
  CHECK_THAT(markdown_report({report}), ContainsSubstring("#60;img src#61;x#62;#34;#93;"));
}

TEST_CASE("each kind of output has its own escapes") {
  CHECK(inert("caf\xc3\xa9\t\xc2\x9b\xc0\xaf\xed\xa0\x80\xe2") == R"(café\t\u009b\xc0\xaf\xed\xa0\x80\xe2)");
  CHECK(shell_quoted("a/b.txt") == "a/b.txt");
  CHECK(shell_quoted("it's $(x)") == R"x('it'\''s $(x)')x");
  CHECK(shell_quoted("a\n'") == R"($'a\x0a\x27')");
  CHECK(markdown_escaped("1. a|[b](c) <i> @all") == R"(1\. a\|\[b\](c) &lt;i\> @<!---->all)");
  CHECK(markdown_escaped("http://host:80 at 10:30:00") == "http:<!---->//host:80 at 10:30:00");
  CHECK(markdown_code("a`b``c") == "```` a`b``c ````");
}

TEST_CASE("a pattern keeps the numbers that the names share") {
  Report report;
  for (const char* name : {"main", "Dubbo-10.0.0.1:20880-7", "Dubbo-10.0.0.1:20880-12", "Dubbo-10.0.0.1:20880-300"}) {
    report.threads.push_back({.name = name});
  }
  CHECK(name_pattern(report, ThreadGroup{1, 2, 3}) == "Dubbo-10.0.0.1:20880-*");
  CHECK(name_pattern(report, ThreadGroup{0, 1, 2}) == "Dubbo-10.0.0.1:20880-* and main");
}

TEST_CASE("checksums are of the file as it is stored") {
  const Report report;
  const std::vector<EvidenceFile> files{
      {{.name = "a.gz", .content = {"x"}, .stored = {"abc"}, .modified = 86'400}, InputKind::ThreadDumps}};
  CHECK(inputs_table({report, files}).rows.at(0) ==
        std::vector<std::string>{"a.gz", "1970-01-02 00:00:00 UTC (modified)", "3",
                                 "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"});
}

}  // namespace dumpsleuth
