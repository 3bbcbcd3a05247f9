#include "analyzers/scene/runs.h"

#include "analyzers/scene/same_jvm.h"
#include "parsers/heap/fact_heap.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

// Two idle workers, in a form that has no addresses.
ThreadDump two_workers(std::string file, std::string dialect = "actuator", std::optional<double> clock = {}) {
  static constexpr Frame kWork{"a.Worker", "run", "Worker.java", 1};
  ThreadDump dump{.file = std::move(file), .dialect = std::move(dialect), .epoch_seconds = clock};
  for (const std::string_view name : {"worker-1", "worker-2"}) {
    dump.threads.push_back(
        {.name = name, .id = 10 + std::ssize(dump.threads), .state = ThreadState::Waiting, .stack = {&kWork, 1}});
  }
  return dump;
}

ThreadDump with_waits(ThreadDump dump, std::int64_t first, std::int64_t second) {
  dump.threads[0].waited_count = first;
  dump.threads[1].waited_count = second;
  return dump;
}

ThreadDump with_deadlock(ThreadDump dump) {
  for (DumpedThread& thread : dump.threads) {
    thread.state = ThreadState::Blocked;
    thread.wait = LockWait{.kind = WaitKind::MonitorEntry, .owner_id = 21 - *thread.id};
  }
  return dump;
}

// "a b | c" for two runs.
std::string runs_of(const std::vector<ThreadDump>& dumps) {
  std::string text;
  for (const Series& run : split_into_runs(dumps)) {
    for (const ThreadDump* dump : run) text += dump->file + " ";
    text += "| ";
  }
  return text.substr(0, text.size() - 3);
}

TEST_CASE("a series is ordered by what its threads show before its clocks") {
  ThreadDump summer = two_workers("summer", "hotspot", 3540);
  ThreadDump winter = two_workers("winter", "hotspot", 0);
  CHECK(runs_of({summer, winter}) == "winter summer");
  SECTION("their age") {
    summer.threads[0].age_seconds = 5;
    winter.threads[0].age_seconds = 65;
  }
  SECTION("their CPU time") {
    summer.threads[1].cpu_ms = 100;
    winter.threads[1].cpu_ms = 900;
  }
  SECTION("their counts") {
    summer = with_waits(summer, 1, 1);
    winter = with_waits(winter, 1, 2);
  }
  SECTION("a deadlock, which never ends") { winter = with_deadlock(winter); }
  CHECK(runs_of({summer, winter}) == "summer winter");
  CHECK(runs_of({winter, summer}) == "summer winter");
}

TEST_CASE("dumps of different dialects are ordered too") {
  constexpr double kZone = 5.5 * 3600;
  CHECK(runs_of({two_workers("c", "hotspot", kZone + 40), two_workers("a", "hotspot", kZone),
                 two_workers("b", "jcmd-json", 20)}) == "a b c");
  CHECK(runs_of({with_waits(two_workers("b"), 2, 2), two_workers("x", "hotspot", 0),
                 with_waits(two_workers("a"), 1, 1)}) == "a b x");

  ThreadDump later = two_workers("later");
  later.threads[0].id = 30;
  later.threads[0].name = "worker-3";
  CHECK(runs_of({later, two_workers("earlier", "hotspot", 0)}) == "earlier later");
}

TEST_CASE("dumps that can be in no order are of two JVMs") {
  const ThreadDump a = with_waits(two_workers("a"), 5, 5);
  CHECK(runs_of({a, with_waits(two_workers("b"), 4, 6)}) == "a | b");
  CHECK(runs_of({a, two_workers("x", "hotspot"), with_waits(two_workers("b"), 4, 6)}) == "a x | b");
  CHECK(runs_of({with_deadlock(a), with_waits(two_workers("b"), 6, 6)}) == "a | b");
  CHECK(runs_of({with_deadlock(a), with_waits(two_workers("b"), 4, 4)}) == "b a");
  // Within one log, time only goes on.
  CHECK(runs_of({with_deadlock(two_workers("log")), two_workers("log")}) == "log | log");

  ThreadDump pod = two_workers("log");
  pod.source = "pod-a";
  ThreadDump other_pod = pod;
  other_pod.source = "pod-b";
  CHECK(runs_of({pod, other_pod, pod}) == "log log | log");
}

TEST_CASE("a heap is its dump's own though the names are in another encoding, cut short or another task's") {
  const auto [dumped, in_heap] = GENERATE(table<std::string, std::string>({
      {"\xb6\xa9\xb5\xa5-1", "订单-1"},
      {"Pr\xfc"
       "fer-1",
       "Prüfer-1"},
      {"Pr?fer-1", "Prüfer-1"},
      {"query-1 " + std::string(1992, 'x'), "query-1 " + std::string(9000, 'x')},
      {"exec-1 GET /cart", "exec-1"},
  }));
  ThreadDump dump = two_workers("dump");
  FactHeap heap;
  for (DumpedThread& thread : dump.threads) {
    thread.name = dumped;
    const auto object = static_cast<ObjectId>(*thread.id);
    heap.thread(object);
    heap.set_field(object, "tid", Value::integer(*thread.id));
    heap.set_field(object, "name", Value::reference(heap.add_text(in_heap)));
  }
  CHECK(compare_jvms(identity_of(dump), identity_of(heap)) == Kinship::Unknown);
}

}  // namespace
}  // namespace dumpsleuth
