#include <fmt/core.h>

#include "src/batch/batch_reports.h"
#include "src/output/escape.h"

namespace dumpsleuth {
namespace {

std::string junit_body(const IncidentSummary& incident) {
  if (incident.findings.empty()) return markup_escaped(incident.summary);
  std::string out;
  for (const FindingSummary& finding : incident.findings) {
    const std::string label = fmt::format("{} ({}) {}{}", to_string(finding.kind), to_string(finding.certainty),
                                          finding.fingerprint, finding.in_baseline ? ", in the baseline" : "");
    for (const std::string& line : {label, finding.summary, finding.cause, finding.advice}) {
      if (!line.empty()) out += markup_escaped(line) + "\n";
    }
  }
  return out;
}

}  // namespace

std::string batch_junit(const BatchDocument& document) {
  const FailOn threshold = reported(document.fail_on);
  std::string cases;
  int failures = 0;
  int errors = 0;
  for (const IncidentSummary& incident : document.batch.incidents) {
    std::string result;
    if (!incident.error.empty()) {
      ++errors;
      result = fmt::format(R"(<error type="unreadable" message="{0}">{0}</error>)", markup_escaped(incident.error));
    } else if (incident.counts_as_failure(threshold)) {
      ++failures;
      result = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", to_string(incident.verdict),
                           markup_escaped(incident.summary), junit_body(incident));
    } else {
      result = fmt::format("<system-out>{}</system-out>", junit_body(incident));
    }
    cases += fmt::format("    <testcase classname=\"dumpsleuth\" name=\"{}\" time=\"0\">\n      {}\n    </testcase>\n",
                         markup_escaped(incident.name), result);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="0">
{1}  </testsuite>
</testsuites>
)",
                     fmt::format(R"(name="dumpsleuth" tests="{}" failures="{}" errors="{}" time="0")",
                                 document.batch.incidents.size(), failures, errors),
                     cases);
}

}  // namespace dumpsleuth
