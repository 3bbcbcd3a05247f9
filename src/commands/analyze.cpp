#include "src/commands/analyze.h"

#include <algorithm>

#include "analyzers/analyze.h"
#include "src/exit_status.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"

namespace dumpsleuth {

int run_analyze(const AnalyzeOptions& options) {
  const Output output(options.output, options.files);
  const Evidence evidence = open_evidence(options.files, progress_bar());
  const Report report = analyze(evidence);
  output.write(options.format({report, evidence.files, options.files, output.style(), options.verbose}));

  const auto counts = [&](const Finding& finding) { return fails(options.fail_on, severity_of(finding.kind)); };
  return std::any_of(report.findings.begin(), report.findings.end(), counts) ? kExitFindings : kExitClean;
}

}  // namespace dumpsleuth
