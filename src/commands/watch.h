#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dumpsleuth {

struct WatchOptions {
  std::vector<std::string> command;
  std::string folder;
  std::optional<double> timeout_seconds;
  double interval_seconds = 10;
};

int run_watch(const WatchOptions& options);

}  // namespace dumpsleuth
