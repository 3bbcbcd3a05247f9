#pragma once

#include <string>
#include <vector>

namespace dumpsleuth {

struct ExtractOptions {
  std::vector<std::string> files;
  std::string output;
};

int run_extract(const ExtractOptions& options);

}  // namespace dumpsleuth
