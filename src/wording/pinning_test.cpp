#include "src/wording/report.h"
#include "testing/catch.h"
#include "testing/staged_jvm.h"

namespace dumpsleuth::testing {
namespace {

TEST_CASE("a newer JDK is no remedy for a thread that an initialiser pins") {
  const auto remedy_in = [](const std::string& method) {
    const Actor pinned = Actor("pinned", kReadsSocket, "shop.Rates." + method).with([](DumpedThread& thread) {
      thread.is_virtual = true;
    });
    const Actor carrier = Actor("carrier", kCarries).with([](DumpedThread& thread) { thread.carried_id = 1; });
    const Evidence evidence = StagedJvm(pinned + carrier).again(45).evidence();
    const Report report = report_on(evidence);
    std::string words;
    for (const auto& advice : report.findings.at(0).advice) words += advice.text;
    return words;
  };
  CHECK_THAT(remedy_in("fetch"), ContainsSubstring("move to JDK 24"));
  CHECK_THAT(remedy_in("<clinit>"),
             ContainsSubstring("out of the static initialiser") && !ContainsSubstring("move to"));
}

}  // namespace
}  // namespace dumpsleuth::testing
