#include "parsers/process/read_process_samples.h"

#include "parsers/evidence.h"
#include "parsers/process/sample_json.h"
#include "testing/catch.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kTwoScreensOfTop = R"(top - 11:38:27 up 8 min,  0 user,  load average: 5.43, 1.81, 0.74
Threads:  47 total,   1 running,  46 sleeping,   0 stopped,   0 zombie
%Cpu(s):  0.0 us, 50.0 sy, 50.0 ni,  0.0 id,  0.0 wa,  0.0 hi,  0.0 si,  0.0 st

  PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND
 4242 app       20   0    8.1g 114976  29160 R  93.8   0.1 144:51.25 worker-1
 4243 app       20   0    8.1g 114976  29160 S   0.0   0.1   0:00.50 GC Thread#0

top - 11:38:30 up 8 min,  0 user,  load average: 5,43, 1,81, 0,74
  PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND
 4242 app       20   0    8,1g 114976  29160 R  99,5   0,1 144:54,25 worker-1
)";

TEST_CASE("each screen of top is a sample, with points or commas") {
  const auto samples = read_process_samples("top.txt", kTwoScreensOfTop);
  REQUIRE(samples.size() == 2);
  CHECK(samples[0].line == 5);
  CHECK(samples[0].seconds_of_day == 41907);
  CHECK(samples[0].threads ==
        std::vector<SampledThread>{{4242, "worker-1", 'R', 8691.25, 93.8}, {4243, "GC Thread#0", 'S', 0.5, 0}});
  CHECK(samples[1].seconds_of_day == 41910);
  CHECK(samples[1].threads == std::vector<SampledThread>{{4242, "worker-1", 'R', 8694.25, 99.5}});
}

TEST_CASE("top is read as pasted, or as redirected without -b") {
  const std::string text = GENERATE(
      "$ top -H -p 7\r\nPID USER PR NI VIRT RES SHR S %CPU %MEM TIME+ COMMAND\r\n\r\n"
      "9 app 20 0 8g 1g 2m R 50.0 0.1 1:00.00 java\r\n$ exit\r\n",
      "\x1b[7m  PID USER PR NI VIRT RES SHR S %CPU %MEM TIME+ COMMAND \x1b(B\x1b[m\x1b[39;49m\x1b[K\n"
      "\x1b(B\x1b[m\x1b[1m    9 app 20 0 8g 1g 2m R 50.0 0.1 1:00.00 java \x1b(B\x1b[m\x1b[39;49m\x1b[K\n",
      "PID\xC2\xA0USER S %CPU TIME+ COMMAND\n9\xC2\xA0\xC2\xA0root R 50.0 1:00.00 /usr/bin/java -Dpassword=hunter2\n");
  const auto samples = read_process_samples("top.txt", text);
  REQUIRE(samples.size() == 1);
  CHECK(samples[0].threads == std::vector<SampledThread>{{9, "java", 'R', 60, 50}});
}

TEST_CASE("BusyBox's top gives the thread's name and never the command line") {
  const auto samples = read_process_samples("top.txt", R"(Load average: 5.43 1.81 0.74 11/203 16004
  PID  PPID USER     STAT   VSZ %VSZ CPU %CPU COMMAND
   21     0 app      R N  5432m123%   1  49% {C2 CompilerThre} java -Dpassword=hunter2 -jar app.jar
    1     0 app      S    5432m  23%   0   0% java -Dpassword=hunter2 -jar app.jar
)");
  REQUIRE(samples.size() == 1);
  CHECK(samples[0].threads ==
        std::vector<SampledThread>{{21, "C2 CompilerThre", 'R', {}, 49}, {1, "java", 'S', {}, 0}});
}

TEST_CASE("other tables of processes are not taken for top") {
  CHECK(read_process_samples("ps.txt", "PID LWP %CPU COMMAND\n7 9 50.0 java\n").empty());
  CHECK(read_process_samples("ps.txt", "USER PID %CPU COMMAND\napp 7 50.0 java\n").empty());
  CHECK(read_process_samples("top.txt", "PID USER S %CPU COMMAND\n").empty());
}

TEST_CASE("a sample is read back as it was written") {
  const BlockedOn socket{BlockedOn::Kind::Socket, BlockedOn::Direction::Read, "[::1]:5432", 0, 17};
  const BlockedOn pipe{BlockedOn::Kind::Pipe,    BlockedOn::Direction::Write, "", 65536, {}, true,
                       BlockedOn::Stream::Stderr};
  const ProcessSample sample{.file = "process-1.json",
                             .dump_file = "threads-1.txt",
                             .pid = 7,
                             .epoch_seconds = 1.5e9,
                             .uptime_seconds = 12.25,
                             .jvm_did_not_answer = true,
                             .threads = {{8, "a", 'S', 0.5, {}, socket}, {9, "b", 'D', 2, 3.5, pipe}, {10}},
                             .collector = CollectorCounters{"G1", 1, 2, 3, 4, 5, 6, 7, 8, 9}};
  CHECK(read_process_samples(sample.file, write_sample_json(sample)) == std::vector{sample});
}

TEST_CASE("a wrong value in a sample is named") {
  const auto read = [](const std::string& rest) {
    return read_process_samples("p.json", R"({"format": "dumpsleuth-process", )" + rest + "}");
  };
  CHECK_THROWS_WITH(read(R"("version": 1, "threads": [{}, {"cpu_seconds": -1}])"),
                    "p.json: /threads/1/cpu_seconds: must be a number that is not negative");
  CHECK_THROWS_WITH(read(R"("version": 2)"), ContainsSubstring("is not of version 1"));
}

TEST_CASE("top is evidence beside a thread dump, in its own file or in the same one, and not alone") {
  const std::string dump = "\"main\" #1 prio=5 tid=0x1 nid=0x1092 runnable\n\tat a.B.run(B.java:1)\n\n";
  const auto file = [](std::string text) { return InputFile{.name = "f", .content = Bytes::copy_of(std::move(text))}; };
  const std::string top(kTwoScreensOfTop);
  for (const auto& files : {std::vector{file(dump), file(top)}, std::vector{file(top + dump)}}) {
    const Evidence evidence = read_evidence(files);
    CHECK(evidence.dumps.size() == 1);
    CHECK(evidence.samples.size() == 2);
  }
  CHECK_THROWS_WITH(read_evidence({file(top)}), ContainsSubstring("has no stacks"));
}

}  // namespace
}  // namespace dumpsleuth
