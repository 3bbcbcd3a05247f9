#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "parsers/limits.h"
#include "testing/catch.h"
#include "testing/thread_dumps.h"

namespace dumpsleuth::testing {
namespace {

std::string describe(const ThreadDump& dump) {
  std::string text =
      fmt::format("{} {} cut={} selection={} unread={} deadlocked={}\n", dump.dialect, dump.time, dump.is_cut,
                  dump.is_selection, dump.unread_lines, dump.jvm_reported_deadlocked.value_or(-1));
  for (const DumpedThread& thread : dump.threads) {
    text += fmt::format("{} {} {} {}\n", thread.name, thread.stack.size(), thread.stack_is_cut, locks_of(thread));
  }
  return text;
}

std::string each_line(std::string_view text, const std::function<std::string(std::string_view, int)>& change) {
  std::string changed;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    changed += change(text.substr(0, end), number);
    text.remove_prefix(end + 1);
  }
  return changed;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string with_line_before(std::string text, std::string_view mark, std::string_view lines) {
  return text.insert(text.find(mark), lines);
}

TEST_CASE("a log's prefix on each line changes nothing") {
  const std::string plain = dialect_sample(GENERATE("jstack-l-jdk25.txt", "jhsdb-jdk17.txt", "tomcat-jdk17.txt"));
  const std::string prefix = GENERATE("2024-03-01T10:00:00.{}Z ", "2024-03-01T10:00:00.{}+00:00 stdout F ",
                                      "Mar  1 10:00:{} host java[4711]: ", "[pod/shop-7d9f/app] ", "shop-1  | ",
                                      "INFO   | jvm 1    | 2024/03/01 10:00:{} | ", "\x1b[36mshop_1 |\x1b[0m ",
                                      "10:00:00,{} INFO  [stdout] (Thread-1) ", "app.log:{}:");
  CAPTURE(prefix);
  const std::string logged = each_line(plain, [&](std::string_view line, int number) {
    return fmt::format("{}{}\n", fmt::format(fmt::runtime(prefix), number * 7), line);
  });
  CHECK(describe(dump_in(logged)) == describe(dump_in(plain)));
}

TEST_CASE("a dump survives JSON logs, line ends and lost white space") {
  const std::string plain = dialect_sample("jstack-l-jdk25.txt");
  const std::string escaped = replaced(replaced(plain, "\"", "\\\""), "\t", "\\t");
  const std::string docker = each_line(escaped, [](std::string_view line, int) {
    return fmt::format("{{\"log\":\"{}\\n\",\"stream\":\"stdout\"}}\n", line);
  });
  const std::string one_record = fmt::format("{{\"message\":\"{}\"}}\n", replaced(escaped, "\n", "\\n"));
  const std::vector<std::string> texts{docker,
                                       one_record,
                                       "{\"message\":\"started\"}\n" + plain,
                                       replaced(plain, "\n", "\r\n"),
                                       replaced(plain, "\n", "\r"),
                                       replaced(plain, "\t", "#011"),
                                       replaced(plain, "\tat ", "\xC2\xA0 at\xC2\xA0"),
                                       replaced(replaced(plain, "\n\n", "\n"), "\t", ""),
                                       plain.substr(0, plain.size() - 2)};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    CAPTURE(i);
    CHECK(describe(dump_in(texts[i])) == describe(dump_in(plain)));
  }
}

TEST_CASE("a dump survives web pages, editors and loggers that escape it") {
  const std::string plain = dialect_sample(GENERATE("jstack-jdk8.txt", "threadinfo-jdk8.txt", "shop/ignite.txt"));
  const std::string entities = replaced(replaced(plain, "<", "&lt;"), ">", "&gt;");
  const std::string escaped = replaced(replaced(replaced(plain, "\"", "\\\""), "\t", "\\t"), "\n", "\\n");
  const std::vector<std::string> texts{
      entities,
      "<html><body><pre>" + replaced(entities, "\"", "&quot;") + "</pre></body></html>",
      "<div>" + replaced(entities, "\n", "<br/>\n") + "</div>",
      "<div>" + replaced(entities, "\n", "<br>") + "</div>",
      replaced(replaced(replaced(plain, "- ", "\u2013 "), "\"", "\u201D"), "0x", "0\u00D7"),
      escaped + "\n",
      replaced(plain, "\n", "#012") + "\n",
      "{\"status\": 200, \"value\": \"" + escaped + "\"}"};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    CAPTURE(i);
    CHECK(describe(dump_in(texts[i])) == describe(dump_in(plain)));
  }
}

TEST_CASE("a log with its newest line first is turned over, and keeps its line numbers") {
  const std::string plain = dialect_sample(GENERATE("jstack-jdk8.txt", "tomcat-jdk17.txt", "shop/hadoop.txt"));
  std::string reversed;
  std::uint32_t lines = 0;
  each_line(plain, [&](std::string_view line, int number) {
    reversed.insert(0, fmt::format("Mar 03 09:14:07 app1 java[812]: {}\n", line));
    lines = number;
    return "";
  });
  const ThreadDump dump = dump_in(reversed);
  CHECK(describe(dump) == describe(dump_in(plain)));
  CHECK(dump.threads[1].line == lines + 1 - dump_in(plain).threads[1].line);
}

TEST_CASE("the interleaved lines of two processes are two dumps") {
  const std::string plain = dialect_sample(GENERATE("jstack-jdk8.txt", "tomcat-jdk17.txt"));
  const std::string prefix =
      GENERATE("[pod/shop-{0}/app] ", "\x1b[36mshop-{0}  | \x1b[0m", "Mar  1 10:00:{1} host java[{0}]: ");
  CAPTURE(prefix);
  const std::vector<ThreadDump> dumps = dumps_in(each_line(plain, [&](std::string_view line, int number) {
    const auto logged = [&](int pod) { return fmt::format(fmt::runtime(prefix + "{2}\n"), pod, number + 10, line); };
    return logged(1) + logged(2);
  }));
  REQUIRE(dumps.size() == 2);
  CHECK(describe(dumps[0]) == describe(dump_in(plain)));
  CHECK(describe(dumps[1]) == describe(dumps[0]));
  CHECK(dumps[0].source != dumps[1].source);
  CHECK(dumps[1].threads[0].line == 2 * dump_in(plain).threads[0].line);
}

TEST_CASE("jstack -F keeps its deadlock report without its opening lines") {
  const std::string whole = dialect_sample("jstack-F-jdk8.txt");
  const ThreadDump dump = dump_in(whole.substr(whole.find(GENERATE("Deadlock Detection", "Found one"))));
  CHECK(dump.threads.size() == 8);
  REQUIRE(dump.reported_only.size() == 2);
  CHECK(dump.reported_only[0].reported_deadlocked);
}

TEST_CASE("very long names lose neither threads nor the deadlock report") {
  const bool is_cut_by_jdk_8 = GENERATE(true, false);
  const auto lengthen = [](std::string text, const std::string& name) {
    return replaced(std::move(text), '"' + name + '"', '"' + name + " \"id\" in " + std::string(84'000, '7') + '"');
  };
  // The JVM prints through a buffer of 2,000 bytes: each line of the report, and in JDK 8 the name in a header.
  const std::string text = each_line(lengthen(lengthen(dialect_sample("jstack-jdk8.txt"), "first"), "second"),
                                     [&](std::string_view line, int) {
                                       const std::size_t fields = line.rfind("\" #");
                                       if (fields == std::string_view::npos)
                                         return fmt::format("{}\n", line.substr(0, 1'998));
                                       if (fields < 2'000 || !is_cut_by_jdk_8) return fmt::format("{}\n", line);
                                       return fmt::format("{}{}\n", line.substr(0, 1'999), line.substr(fields + 2));
                                     });
  const ThreadDump dump = dump_in(text);
  CHECK(dump.threads.size() == 11);
  CHECK(dump.unread_lines == 0);
  CHECK(dump.reported_only.empty());
  const auto first =
      std::ranges::find_if(dump.threads, [](const DumpedThread& t) { return t.name.starts_with("first"); });
  const auto second =
      std::ranges::find_if(dump.threads, [](const DumpedThread& t) { return t.name.starts_with("second"); });
  REQUIRE((first != dump.threads.end() && second != dump.threads.end()));
  CHECK(first->id == thread_named(dump_in(dialect_sample("jstack-jdk8.txt")), "first").id);
  CHECK(first->reported_deadlocked);
  CHECK(first->wait->owner_id == second->id);
}

TEST_CASE("a thread, frame or lock that is not understood counts as lost, and a log's noise does not") {
  struct Damage {
    const char* file;
    const char* from;
    const char* to;
    bool is_lost = true;
  };
  const Damage damage =
      GENERATE(Damage{"jstack-jdk8.txt", "- waiting to lock <", "- wants <"},
               Damage{"jstack-jdk8.txt", "- locked <0x", "- locked <?0x"},
               Damage{"jstack-jdk8.txt", "Tangle.lockThenMonitors(", "Tangle::lockThenMonitors in ("},
               Damage{"jstack-jdk8.txt", "\"second\" #", "second #"},
               Damage{"shop/hadoop.txt", "Thread 8 (mailer):", "8/mailer"},
               Damage{"shop/paper.txt", "ERROR]: \t\tapp//lobby.Skin", "ERROR] [x]: \t\tapp//lobby.Skin"},
               Damage{"shop/ignite.txt", "Lock [object", "Wants [object"},
               Damage{"shop/spark3.json", "blockedByThreadId", "holderId"},
               Damage{"shop/jolokia.json.gz", "stackTrace", "calls"}, Damage{"shop/solr.json", "\"BLOCKED\"", "\"B\""},
               Damage{"shop/mission-control.txt", "line: 37 \n", "line: 37\nDeadlock found between 13 and 14\n"},
               Damage{"jstack-jdk8.txt", "\"second\" #",
                      "10:00:01 INFO job 7 is WAITING [a.B.c(B.java:1)]\n\"second\" #", false},
               Damage{"shop/hadoop.txt", "Thread 9 ",
                      "a.b.Timeout: late\n\tat a.B.c(B.java:1)\n\t... 3 more\nThread 9 ", false});
  CAPTURE(damage.file, damage.to);
  const ThreadDump dump = dump_in(replaced(dialect_sample(damage.file), damage.from, damage.to));
  CHECK((dump.lost_lines > 0) == damage.is_lost);
  CHECK(dump.lost_lines <= dump.unread_lines);
  CHECK((dump.first_lost_line > 0) == (damage.is_lost && !dump.dialect.ends_with("json")));
}

TEST_CASE("several dumps in a file are several dumps, with equal stacks shared") {
  const std::string one =
      dialect_sample(GENERATE("jstack-jdk8.txt", "jstack-F-jdk8.txt", "threadinfo-jdk8.txt", "tomcat-jdk17.txt",
                              "jcmd-jdk25.txt", "jcmd-jdk25.json", "actuator-boot3-jdk21.json.gz"));
  const std::vector<ThreadDump> dumps = dumps_in(one + one + one);
  REQUIRE(dumps.size() == 3);
  CHECK(describe(dumps[0]) == describe(dump_in(one)));
  CHECK(describe(dumps[2]) == describe(dumps[0]));
  CHECK(dumps[2].threads[1].stack.data() == dumps[0].threads[1].stack.data());
}

TEST_CASE("a thread born between two dumps without banners belongs to the second") {
  const std::string one = dialect_sample("threadinfo-jdk8.txt");
  const std::vector<ThreadDump> dumps = dumps_in(one + "\"young\" Id=99 RUNNABLE\n\n" + one);
  REQUIRE(dumps.size() == 2);
  CHECK(dumps[1].threads.front().name == "young");
  CHECK(dumps[1].threads.size() == dumps[0].threads.size() + 1);
}

TEST_CASE("threads logged far apart are not one dump") {
  const std::string log = each_line(std::string(30, '\n'), [](std::string_view, int) { return "INFO served\n"; });
  CHECK(dumps_in("\"a\" Id=1 BLOCKED on a.B@1 owned by \"b\" Id=2\n\n" + log +
                 "\"b\" Id=2 BLOCKED on a.B@2 owned by \"a\" Id=1\n")
            .size() == 2);
}

TEST_CASE("other output inside a dump is counted and joins no stack") {
  const std::string plain = dialect_sample("jstack-l-jdk25.txt");
  const std::size_t depth = thread_named(dump_in(plain), "second").stack.size();
  const std::string trace = "java.io.IOException: reset\n\tat x.Y.read(Y.java:1)\n\tat x.Y.run(Y.java:2)\n";

  const ThreadDump line = dump_in(with_line_before(plain, "\t- waiting to lock", "INFO served\n") + "INFO later\n");
  CHECK(line.unread_lines == 1);
  CHECK(thread_named(line, "second").stack.size() == depth);

  const ThreadDump within = dump_in(with_line_before(plain, "\t- waiting to lock", trace));
  CHECK(thread_named(within, "second").stack.size() == 1);
  CHECK(thread_named(within, "second").stack_is_cut);
  CHECK(locks_of(thread_named(within, "second")) == locks_of(thread_named(dump_in(plain), "second")));

  const ThreadDump between = dump_in(with_line_before(plain, "\"says", trace));
  CHECK(between.unread_lines == 3);
  CHECK(thread_named(between, "second").stack.size() == depth);
  CHECK_FALSE(thread_named(between, "second").stack_is_cut);
}

TEST_CASE("text that is no dump gives none") {
  const std::string text = GENERATE(
      std::string(), std::string(100, '\0'),
      "top - 10:00:00 up 1 day\n  PID USER      PR  NI\n 4711 app       20   0\n",
      "10:00 ERROR failed\njava.lang.IllegalStateException: no\n\tat a.B.c(B.java:1)\n\tat a.B.main(B.java:2)\n",
      "10:00 INFO closed issue #12 \"slow start\"\n10:01 INFO \"GET /\" id=5 tid=7 200\n", "Full thread dump follows\n",
      R"({"threads": [{"name": "main"}]})", "[1, 2]",
      "java.lang.IllegalStateException: task 7 is WAITING\n\tat a.B.c(B.java:1)\n\tat a.B.main(B.java:2)\n",
      "a.b.TaskException: failed\njob 7 is BLOCKED\n\tat a.B.c(B.java:1)\n\tat a.B.main(B.java:2)\n",
      "Exception in thread \"main\" a.b.Timeout\n\tat a.B.c(B.java:1)\n\tat a.B.main(B.java:2)\n",
      R"x({"name": "a.TaskException", "status": 500, "stackTrace": ["a.B.c(B.java:1)", "a.B.main(B.java:2)"]})x",
      R"({"jobs": [{"id": 1, "name": "load", "state": "RUNNING"}]})",
      R"x({"schema": 1, "threads": [{"name": "main", "state": "BLOCKED", "stack": ["a.B.c(B.java:1)"]}]})x");
  CHECK(dumps_in(text).empty());
}

TEST_CASE("threads that repeat one another in jcmd's JSON read as they do without line ends") {
  std::string entries;
  for (int id = 1; id <= 60; ++id) {
    const std::string name = id % 7 == 0    ? R"(caf\u00e9 \"7\")"
                             : id % 11 == 0 ? "[STUCK] web"
                                            : fmt::format("web-{}", id);
    entries += fmt::format(
        "{}\n  {{\n  \"tid\": \"{}\",\n  \"virtual\": {},\n  \"name\": \"{}\",\n  \"state\": \"WAITING\",\n"
        "  \"parkBlocker\": {{\n   \"object\": \"a.Lock@{}\"\n  }},\n  \"stack\": [\n   \"a.B.c(B.java:{})\"\n  ]{}\n  "
        "}}",
        id == 1 ? "" : ",", id, id % 5 != 0, name, id < 40 ? 1 + id % 2 : id, 1 + id % 3,
        id % 13 == 0 ? R"(, "monitorsOwned": [{"depth": 0, "locks": ["a.M@9"]}])" : "");
  }
  const std::string text = R"({"threadDump": {"threadContainers": [{"threads": [)" + entries + "\n]}]}}";
  const auto in_full = [](const ThreadDump& dump) {
    std::string all = describe(dump);
    for (const DumpedThread& thread : dump.threads) {
      all += fmt::format("{} {} {} {} {}\n", *thread.id, thread.is_virtual, thread.reported_stuck, thread.stack[0].line,
                         thread.wait->lock.id);
    }
    return all;
  };
  CHECK(dump_in(text).threads.size() == 60);
  CHECK(in_full(dump_in(text)) == in_full(dump_in(replaced(text, "\n", ""))));
}

TEST_CASE("a dump cut anywhere is never taken for whole, and invents no lock") {
  const std::string file = GENERATE("jstack-l-jdk25.txt", "jstack-jdk8.txt", "jcmd-jdk25.json", "jcmd-jdk25.txt",
                                    "threadinfo-jdk8.txt", "jhsdb-jdk17.txt");
  const std::string text = dialect_sample(file);
  const ThreadDump whole = dump_in(text);
  const bool marks_its_end = whole.dialect == "hotspot" || whole.dialect == "jcmd-json";
  for (std::size_t size = 0; size < text.size(); size += 13) {
    CAPTURE(file, size);
    for (const ThreadDump& dump : dumps_in(text.substr(0, size))) {
      const bool is_at_line_end = text[size] == '\n' || text[size - 1] <= ' ';
      if (dump.threads.size() < whole.threads.size() && (marks_its_end || !is_at_line_end)) {
        REQUIRE((dump.is_cut || dump.is_selection));
      }
      for (const DumpedThread& thread : dump.threads) {
        const DumpedThread& full = thread_named(whole, thread.name);
        const auto is_real = [&full](const HeldLock& held) {
          return std::ranges::any_of(full.held, [&](const HeldLock& real) { return real.lock.id == held.lock.id; });
        };
        const bool reaches_thread_run = !thread.stack.empty() && thread.stack.back().class_name == "java.lang.Thread" &&
                                        thread.stack.back().method == "run";
        const bool lost_frames = thread.stack.size() < full.stack.size() && !reaches_thread_run;
        if (std::ranges::all_of(thread.held, is_real) && (!lost_frames || thread.stack_is_cut)) continue;
        FAIL(thread.name << ": " << locks_of(thread));
      }
    }
  }
}

TEST_CASE("a dump that lost threads in its middle or at its start says so") {
  std::string text = dialect_sample("jstack-l-jdk25.txt");
  CHECK(dump_in(text.substr(text.find("\"first\""))).is_selection);
  CHECK_FALSE(dump_in(text.substr(text.find("\"main\""))).is_selection);
  text.erase(text.find("\"first\""), text.find("\"second\"") - text.find("\"first\""));
  CHECK(dump_in(text).is_cut);
}

TEST_CASE("a shell's prompt below a dump is no cut") {
  CHECK_FALSE(dump_in(dialect_sample("threadinfo-jdk8.txt") + "ops@app1:~$ ").is_cut);
  CHECK_FALSE(dump_in(dialect_sample("arthas-table.txt")).is_cut);
}

TEST_CASE("Thread.dump_to_file's JSON is the same without its line ends, which its shortcut needs") {
  const std::string text = dialect_sample(GENERATE("jcmd-jdk25.json", "virtual-threads-jdk21.json"));
  CHECK(describe(dump_in(replaced(text, "\n", ""))) == describe(dump_in(text)));
  CHECK(describe(dump_in(replaced(text, "\n", "\r\n"))) == describe(dump_in(text)));
  const std::size_t fault = text.rfind("\"name\"");
  CHECK_THROWS_WITH(dumps_in(std::string(text).insert(fault, "?")),
                    ContainsSubstring(fmt::format("byte {}:", fault + 1)));
}

TEST_CASE("input past a limit is refused or passed over") {
  CHECK_THROWS_WITH(dumps_in("{\"threadDump\":" + std::string(limits::kJsonDepth, '[')),
                    ContainsSubstring("limit of 64"));
  CHECK_THROWS_WITH(dumps_in(R"({"threadDump": {"time": oops, "more": 1}})"), ContainsSubstring("test.txt: byte 25"));

  CHECK_THROWS_WITH(dumps_in(R"({"took": NaN, "threads": [{"state": "RUNNABLE"}]})"), ContainsSubstring("byte 10"));

  const std::string huge = "\tat " + std::string(limits::kThreadDumpLineBytes, 'x') + ".run(X.java:1)\n";
  const ThreadDump dump = dump_in(with_line_before(dialect_sample("jstack-jdk8.txt"), "\t- waiting to lock", huge));
  CHECK(dump.unread_lines == 1);
  CHECK(thread_named(dump, "second").stack_is_cut);
}

}  // namespace
}  // namespace dumpsleuth::testing
