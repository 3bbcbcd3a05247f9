#pragma once

#include <string>
#include <vector>

#include "src/batch/batch_reports.h"
#include "src/fail_on.h"

namespace dumpsleuth {

struct BatchOptions {
  std::vector<std::string> paths;
  std::string (*format)(const BatchDocument&) = batch_text;
  std::string output;
  std::string baseline;
  std::string new_baseline;
  FailOn fail_on = FailOn::Error;
  int jobs = 0;  // 0 for one per core.
  bool verbose = false;
};

int run_batch(const BatchOptions& options);

}  // namespace dumpsleuth
