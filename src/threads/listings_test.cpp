#include "src/threads/listings.h"

#include <nlohmann/json.hpp>

#include "testing/catch.h"
#include "testing/thread_dumps.h"

namespace dumpsleuth::testing {
namespace {

std::string blocked_worker(int number) {
  const std::string id = std::to_string(number);
  return "\"worker-" + id + "\" Id=" + id + " BLOCKED on a.Lock@1f\n\tat a.B.enter(B.java:1)\n" +
         "\tat a.B$$Lambda/0x01.run(Unknown Source)\n\n";
}

ThreadDump workers_behind(const std::string& holder) {
  return dump_in("\"" + holder + "\" Id=9 RUNNABLE\n\tat a.B.run(B.java:2)\n\t-  locked a.Lock@1f\n\n" +
                 blocked_worker(1) + blocked_worker(2) + blocked_worker(3));
}

std::string text_of(const ThreadDump& dump, const ThreadPatterns& patterns = {}, bool with_idle = false) {
  const GroupedDump grouped = ThreadGrouper(patterns).group(dump);
  return text_listing({&grouped, 1}, with_idle, {});
}

TEST_CASE("threads are listed by stack, largest group first, under the locks that they wait for") {
  CHECK(text_of(workers_behind("holder")) == R"(test.txt:1 (threadmxbean): 4 threads in 2 groups

Lock       Held by  Waiting  Waiters
a.Lock@1f  holder         3  worker-*

3 threads BLOCKED: worker-* (line 5)
    waiting on a.Lock@1f
    at a.B.enter(B.java:1)
    at a.B$$Lambda/0x01.run(Unknown Source)

1 thread RUNNABLE: holder (line 1)
    at a.B.run(B.java:2)
)");
}

TEST_CASE("idle threads are folded away unless asked for") {
  const ThreadDump dump = dump_in(dialect_sample("jstack-l-jdk25.txt"));
  CHECK_THAT(text_of(dump), ContainsSubstring("idle threads not shown") && !ContainsSubstring("FinalizerThread"));
  CHECK_THAT(text_of(dump, {}, true), ContainsSubstring("FinalizerThread"));
}

TEST_CASE("filters choose threads by name, frame and state") {
  const ThreadDump dump = dump_in(dialect_sample("jstack-l-jdk25.txt"));
  const auto matched = [&dump](const ThreadPatterns& patterns) { return ThreadGrouper(patterns).group(dump).matched; };
  CHECK(matched({.name = "^(first|second)$"}) == 2);
  CHECK(matched({.frame = R"(Tangle\.java:50)"}) == 1);
  CHECK(matched({.frame = "Tangle", .state = "waiting"}) == 2);
  CHECK(ThreadGrouper({.name = "main"}).group(dump).locks.empty());
  CHECK_THROWS_WITH(ThreadGrouper({.frame = "("}), ContainsSubstring("the frame pattern is not valid"));
}

TEST_CASE("names reach no listing with secrets or escape sequences") {
  const ThreadDump dump = workers_behind("\x1b[2J redis://app:hunter2@cache");
  const GroupedDump grouped = ThreadGrouper({}).group(dump);
  for (const std::string& listing : {text_of(dump), json_listing({&grouped, 1})}) {
    CHECK_THAT(listing, ContainsSubstring("@cache") && !ContainsSubstring("hunter2") && !ContainsSubstring("\x1b"));
  }
}

TEST_CASE("JSON names a lock's holder even when only the deadlock report does") {
  const ThreadDump dump = dump_in(dialect_sample("jstack-jdk8.txt"));
  const GroupedDump grouped = ThreadGrouper({}).group(dump);
  const nlohmann::json lock = nlohmann::json::parse(json_listing({&grouped, 1}))["dumps"][0]["locks"][1];
  CHECK(lock["kind"] == "synchronizer");
  CHECK(lock["holder"]["name"] == "second");
  CHECK(lock["waiters"][0]["name"] == "first");
}

TEST_CASE("folded stacks add up over dumps") {
  const ThreadDump first = workers_behind("holder");
  const ThreadDump second = workers_behind("other");
  ThreadGrouper grouper({});
  const std::vector<GroupedDump> dumps{grouper.group(first), grouper.group(second)};
  CHECK(folded_listing(dumps, false) == "a.B$$Lambda.run;a.B.enter 6\na.B.run 2\n");
}

}  // namespace
}  // namespace dumpsleuth::testing
