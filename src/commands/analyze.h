#pragma once

#include <string>
#include <vector>

#include "src/fail_on.h"
#include "src/reports/document.h"

namespace dumpsleuth {

struct AnalyzeOptions {
  std::vector<std::string> files;
  std::string (*format)(const Document&) = text_report;
  std::string output;
  FailOn fail_on = FailOn::Error;
  bool verbose = false;
};

int run_analyze(const AnalyzeOptions& options);

}  // namespace dumpsleuth
