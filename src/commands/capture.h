#pragma once

#include <optional>
#include <string>

#include "src/commands/analyze.h"

namespace dumpsleuth {

struct CaptureOptions {
  std::string jvm;  // A pid or a name; empty to list the JVMs.
  std::string folder;
  std::optional<int> dumps;
  double interval_seconds = 10;
  double timeout_seconds = 20;
  bool heap = false;
  bool keep_heap = false;
  std::string heap_folder;
  AnalyzeOptions analysis;
};

int run_capture(const CaptureOptions& options);

}  // namespace dumpsleuth
