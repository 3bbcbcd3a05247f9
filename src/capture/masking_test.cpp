#include "src/capture/masking.h"

#include "parsers/input/input_file.h"
#include "testing/catch.h"

namespace dumpsleuth::capture {
namespace {

TEST_CASE("a dump with plain names is captured byte for byte") {
  const Bytes dump = open_input(testing::testdata("incidents/reference/jstack.txt.gz")).at(0).content;
  CHECK((masked_thread_dump(dump.view) == dump.view));
}

TEST_CASE("a captured name is masked wherever the JVM prints it") {
  CHECK(masked_thread_dump("\"a password=hunter2\" #7 tid=0x1 nid=0x2 runnable\n"
                           "\"two\nlines token=hunter2\" #8 tid=0x1 nid=0x3 runnable\n"
                           "  which is held by \"a password=hunter2\"\n") ==
        "\"a password=***\" #7 tid=0x1 nid=0x2 runnable\n"
        "\"two\nlines token=***\" #8 tid=0x1 nid=0x3 runnable\n"
        "  which is held by \"a password=***\"\n");
  CHECK(masked_json_dump(R"(  "name": "GET http:\/\/ann:hunter2@shop\/",)") == R"(  "name": "GET http://***@shop/",)");
  CHECK(masked_system_name("redis://a:hunte") == "redis");
  CHECK(masked_system_name("GC Thread#0") == "GC Thread#0");
}

}  // namespace
}  // namespace dumpsleuth::capture
