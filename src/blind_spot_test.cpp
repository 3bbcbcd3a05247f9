#include "src/blind_spot.h"

#include "testing/catch.h"

namespace dumpsleuth {

TEST_CASE("only lost threads or frames are a blind spot") {
  Evidence evidence;
  ThreadDump& dump = evidence.dumps.emplace_back(ThreadDump{.file = "a.txt", .threads = {{.name = "main"}}});
  dump.unread_lines = 3;
  CHECK(blind_spot_of(evidence).empty());
  dump.lost_lines = 1;
  dump.first_lost_line = 12;
  CHECK(blind_spot_of(evidence) == "threads or frames could not be read, the first at a.txt:12");
  dump.threads.clear();
  CHECK(blind_spot_of(evidence) == "the thread dump in a.txt has no threads");
}

}  // namespace dumpsleuth
