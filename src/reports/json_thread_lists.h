#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/output/json.h"
#include "src/wording/report.h"

namespace dumpsleuth {

// The lists of threads in a JSON report. Each may have 100,000 entries, which are slow to build, print and free as a
// tree. So the tree has a placeholder for each list, and the entries go straight into its text.
class JsonThreadLists {
 public:
  explicit JsonThreadLists(std::span<const ReportThread> threads) : threads_(threads) {}

  Json entry(ThreadIndex thread) const;
  // Stands for the array of those threads' entries.
  Json placeholder(std::vector<ThreadIndex> threads);
  // What json_text would give if the document had the arrays.
  std::string text_of(const Json& document) const;

 private:
  std::span<const ReportThread> threads_;
  std::vector<std::vector<ThreadIndex>> lists_;
};

}  // namespace dumpsleuth
