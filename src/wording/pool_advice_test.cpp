#include "src/wording/report.h"
#include "testing/catch.h"
#include "testing/staged_jvm.h"

namespace dumpsleuth::testing {
namespace {

std::string first_finding_of(const StagedJvm& jvm) {
  const Evidence evidence = jvm.evidence();
  const ReportFinding finding = report_on(evidence).findings.at(0);
  std::string words;
  for (const auto& step : finding.evidence) words += step.text;
  for (const auto& advice : finding.advice) words += advice.text;
  return words;
}

TEST_CASE("a wait for a proxy's tunnel is limited by another setting than a wait for a response") {
  constexpr Pose kLeases = parked("org.apache.http.pool.AbstractConnPool.getPoolEntryBlocking", kConditionClass);
  const auto stuck_in = [&](std::string_view method) {
    const std::string calls =
        "org.apache.http.impl.io.SessionInputBufferImpl.streamRead org.apache.http.impl.execchain.MainClientExec." +
        std::string(method) + " shop.Bank.balance:9";
    const Cast cast = Actor("holder", kReadsSocket, calls, kInExecutor) +
                      many(3, Actor("web", kLeases, "shop.Bank.balance:9", kInExecutor));
    return first_finding_of(StagedJvm(cast).again(45));
  };
  CHECK_THAT(stuck_in("createTunnelToTarget"), ContainsSubstring("SocketConfig"));
  CHECK_THAT(stuck_in("execute"), !ContainsSubstring("SocketConfig"));
}

TEST_CASE("a proof says when it takes a pool's unstated settings for off") {
  const auto with_settings = [](const std::string& settings) {
    const Actor nested("web", kBorrows, "shop.Orders.place:30(connection)", kInRequest);
    return first_finding_of(StagedJvm(nested).heap(pool_lending({"connection"}, 1) + settings));
  };
  CHECK_THAT(with_settings("pool abandonedConfig=?;"), ContainsSubstring("it is taken that it does neither"));
  CHECK_THAT(with_settings("pool abandonedConfig=null;"), !ContainsSubstring("it is taken that"));
}

}  // namespace
}  // namespace dumpsleuth::testing
