#include "src/commands/analyze.h"

#include <algorithm>

#include "src/blind_spot.h"
#include "src/exit_status.h"
#include "src/output/output.h"
#include "src/output/progress_bar.h"
#include "src/wording/report.h"

namespace dumpsleuth {

int run_analyze(const AnalyzeOptions& options) {
  const Output output(options.output, options.files);
  const Evidence evidence = open_evidence(options.files, progress_bar());
  const Report report = report_on(evidence);
  const std::string blind_spot = blind_spot_of(evidence);
  output.write(options.format({report, evidence.files, options.files, output.style(), options.verbose, blind_spot}));

  const auto counts = [&](const ReportFinding& finding) { return fails(options.fail_on, finding.severity); };
  if (std::any_of(report.findings.begin(), report.findings.end(), counts)) return kExitFindings;
  if (blind_spot.empty()) return kExitClean;
  print_diagnostic(blind_spot + ", so a hang could have been missed");
  return options.fail_on == FailOn::Never ? kExitClean : kExitUnusable;
}

}  // namespace dumpsleuth
