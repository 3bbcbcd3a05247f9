#include "src/capture/present.h"

#include <fmt/core.h>

#include "src/capture/errors.h"
#include "src/capture/silence.h"
#include "src/exit_status.h"
#include "src/output/output.h"

namespace dumpsleuth::capture {

int present(const Series& series, AnalyzeOptions options) {
  const pid_t pid = series.jvm().pid();
  const std::vector<ProcessSample> silence = series.silence();
  const std::string explanation = silence.empty() ? "" : explain_silence(silence.front(), silence.back());
  if (explanation.empty() && series.dumps() == 0) {
    throw CaptureError(fmt::format(
        "the process of JVM {0} does not show why; try a longer --timeout, `kill -3 {0}` and analyze its output (which "
        "also helps when its socket in /tmp was deleted), or `jhsdb jstack --pid {0}`",
        pid));
  }
  int status = kExitClean;
  if (!explanation.empty()) {
    const std::string account = fmt::format("JVM {} does not answer.\n{}", pid, explanation);
    Output(series.folder() + "/no-answer.txt").write(account);
    Output().write(account + (series.dumps() > 0 ? "\n" : ""));
    if (options.fail_on != FailOn::Never) status = kExitFindings;
  }
  options.files = {series.folder()};
  return series.dumps() > 0 ? std::max(status, run_analyze(options)) : status;
}

}  // namespace dumpsleuth::capture
