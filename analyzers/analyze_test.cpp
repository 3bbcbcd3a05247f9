#include "analyzers/analyze.h"

#include <fmt/core.h>

#include "analyzers/graph/prospects.h"
#include "testing/catch.h"

// Cases that are awkward to capture from a real JVM, written out by hand.
namespace dumpsleuth {
namespace {

Evidence evidence_from(const std::vector<std::string>& texts) {
  std::vector<InputFile> files;
  files.reserve(texts.size());
  for (const std::string& text : texts) {
    files.push_back({.name = fmt::format("file-{}", files.size()), .content = Bytes::copy_of(text)});
  }
  return read_evidence(std::move(files));
}

struct Entry {
  int id = 0;
  std::string state;
  std::string body;
  double cpu_ms = 5;
};

std::string jstack_of(const std::vector<Entry>& entries, int second = 0) {
  std::string text =
      fmt::format("2027-01-02 10:00:{:02}\nFull thread dump OpenJDK 64-Bit Server VM (17.0.15):\n\n", second);
  for (const Entry& entry : entries) {
    text += fmt::format(
        "\"t-{0}\" #{0} prio=5 os_prio=0 cpu={1:.2f}ms elapsed={2}.00s tid=0x7f00{0}00 nid=0x{0} runnable [0x7e00]\n"
        "   java.lang.Thread.State: {3}\n{4}\tat java.lang.Thread.run(Thread.java:840)\n\n",
        entry.id, entry.cpu_ms, 100 + second, entry.state, entry.body);
  }
  return text + "\"VM Thread\" os_prio=0 tid=0x7f009900 nid=0x99 runnable\n\nJNI global refs: 7, weak refs: 0\n";
}

Entry blocked_on(int id, std::string_view wanted, std::string_view held = "") {
  const std::string holds = held.empty() ? "" : fmt::format("\t- locked <{}> (a shop.Stock)\n", held);
  return {
      id, "BLOCKED (on object monitor)",
      fmt::format("\tat shop.Stock.move(Stock.java:21)\n\t- waiting to lock <{}> (a shop.Stock)\n{}", wanted, holds)};
}

Entry reading_under_lock(int id, double cpu_ms) {
  return {id, "RUNNABLE",
          "\tat sun.nio.ch.SocketDispatcher.read0(Native Method)\n\tat "
          "sun.nio.ch.NioSocketImpl.implRead(NioSocketImpl.java:312)\n"
          "\tat shop.Stock.fetch(Stock.java:50)\n\t- locked <0xa0> (a shop.Stock)\n",
          cpu_ms};
}

Entry borrowing(int id) {
  return {id, "WAITING (parking)",
          "\tat jdk.internal.misc.Unsafe.park(Native Method)\n"
          "\t- parking to wait for  <0xc0> (a java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject)\n"
          "\tat java.util.concurrent.locks.LockSupport.park(LockSupport.java:341)\n"
          "\tat org.apache.commons.pool2.impl.LinkedBlockingDeque.takeFirst(LinkedBlockingDeque.java:1333)\n"
          "\tat org.apache.commons.pool2.impl.GenericObjectPool.borrowObject(GenericObjectPool.java:309)\n"
          "\tat shop.Orders.place(Orders.java:30)\n"};
}

Entry sleeping(int id) {
  return {id, "TIMED_WAITING (sleeping)",
          "\tat java.lang.Thread.sleep(Native Method)\n\tat shop.Audit.rest(Audit.java:9)\n"};
}

// A pool of one, whose loan is "connection". Threads 1 and 2 have the given locals.
std::string one_loan_heap(std::string_view first_locals, std::string_view second_locals, std::string_view objects,
                          std::string_view statics = "") {
  return fmt::format(R"({{"format": "dumpsleuth-heap", "version": 1, "complete": {{"threads": true}},
    "classes": {{"shop.Registry": {{"statics": {{{3}}}}}, "Node": {{"fields": ["key", "val", "next"]}},
                "Table[]": {{"fields": []}}, "Map": {{"fields": ["table"]}}}},
    "threads": [{{"object": "t1", "locals": [{0}]}}, {{"object": "t2", "locals": [{1}]}}],
    "objects": {{
      "t1": {{"fields": {{"name": {{"text": "t-1"}}, "tid": 1, "parkBlocker": "0xc0"}}}},
      "t2": {{"fields": {{"name": {{"text": "t-2"}}, "tid": 2}}}},
      "0xb0": {{"fields": {{"maxTotal": 1, "maxWaitMillis": -1, "idleObjects": "deque", "allObjects": "map"}}}},
      "deque": {{"fields": {{"notEmpty": "0xc0", "count": 0}}}},
      "map": {{"class": "Map", "fields": {{"table": "table"}}}},
      "table": {{"class": "Table[]", "elements": ["node"], "all_references": true}},
      "node": {{"class": "Node", "fields": {{"key": "connection", "val": "record", "next": null}}}},
      "record": {{"fields": {{"object": "connection", "state": "allocated"}}}},
      "allocated": {{"fields": {{"name": {{"text": "ALLOCATED"}}}}}},
      {2}}}}})",
                     first_locals, second_locals, objects, statics);
}

constexpr std::string_view kBox =
    R"("box": {"class": "shop.Box", "fields": {"open": "connection"}, "all_referrers": true},
                                     "connection": {"all_referrers": true})";

TEST_CASE("who has the loan decides what a wait for a full pool is") {
  const auto judged = [](const std::string& heap) {
    const Evidence evidence = evidence_from({jstack_of({borrowing(1), sleeping(2)}), heap});
    const Finding finding = analyze(evidence).findings.at(0);
    return fmt::format("{} {}", to_string(finding.kind), to_string(finding.certainty()));
  };
  CHECK(judged(one_loan_heap(R"([4, "box"])", "", kBox)) == "deadlock proven");
  CHECK(judged(one_loan_heap("", R"([1, "box"])", kBox)) == "saturation likely");
  CHECK(judged(one_loan_heap("", "", kBox)) == "leak proven");

  SECTION("a loan that a running thread can reach too is no proof") {
    const std::string outer = std::string(kBox) + R"(, "outer": {"fields": {"inner": "box"}})";
    CHECK(judged(one_loan_heap(R"([4, "box"])", R"([1, "outer"])", outer)) == "deadlock likely");
  }
  SECTION("what a static field or two threads share is held by neither") {
    CHECK(judged(one_loan_heap(R"([4, "box"])", "", kBox, R"("ALL": "box")")) == "leak likely");
    CHECK(judged(one_loan_heap(R"([4, "box"])", R"([1, "box"])", kBox)) == "leak likely");
  }
  SECTION("unknown referrers are not absent ones") {
    CHECK(judged(one_loan_heap("", "", R"("connection": {})")) == "leak likely");
  }
}

TEST_CASE("a lock cycle is computed without the JVM's own report") {
  const Evidence evidence =
      evidence_from({jstack_of({blocked_on(1, "0xa0", "0xb0"), blocked_on(2, "0xb0", "0xa0"), blocked_on(3, "0xb0")})});
  const Analysis report = analyze(evidence);
  CHECK(report.verdict == Verdict::Deadlock);
  CHECK(report.certainty == Certainty::Proven);
  CHECK(report.findings.at(0).culprits == std::vector<ThreadIndex>{0, 1});
  CHECK(find_fates(report.graph()).at(2) == Fate::Blocked);
}

TEST_CASE("several dumps tell a stuck holder from a busy one") {
  const auto after = [](int seconds, double cpu_ms) {
    const auto dump = [](int second, double cpu) {
      return jstack_of({reading_under_lock(1, cpu), blocked_on(2, "0xa0")}, second);
    };
    const Evidence evidence = evidence_from({dump(0, 5), dump(seconds, cpu_ms)});
    const Analysis report = analyze(evidence);
    return fmt::format("{} {}", report.findings.empty() ? "none" : to_string(report.findings[0].kind),
                       to_string(report.certainty));
  };
  CHECK(after(45, 5) == "stuck-holders likely");
  CHECK(after(5, 5) == "suspect likely");
  CHECK(after(45, 900) == "contention likely");
  CHECK(after(0, 5) == "suspect likely");
}

TEST_CASE("finding nothing in a cut dump is not health") {
  const std::string whole = jstack_of({sleeping(1), sleeping(2)});
  CHECK(analyze(evidence_from({whole})).verdict == Verdict::Healthy);
  CHECK(analyze(evidence_from({whole.substr(0, whole.find("\"t-2"))})).verdict == Verdict::Inconclusive);
}

TEST_CASE("a log of two runs is judged by the worse") {
  std::string restarted = jstack_of({sleeping(1), sleeping(2)}, 30);
  for (std::size_t at = 0; (at = restarted.find("0x7f00", at)) != std::string::npos;)
    restarted.replace(at, 6, "0x7a00");
  const Evidence evidence =
      evidence_from({jstack_of({blocked_on(1, "0xa0", "0xb0"), blocked_on(2, "0xb0", "0xa0")}) + restarted});
  const Analysis report = analyze(evidence);
  CHECK(report.verdict == Verdict::Deadlock);
  CHECK(report.timeline.size() == 2);
}

}  // namespace
}  // namespace dumpsleuth
