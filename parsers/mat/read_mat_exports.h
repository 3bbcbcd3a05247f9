#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/heap/fact_heap.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth {

// A file exported from Eclipse Memory Analyzer.
struct MatExport {
  std::string name;
  Bytes text;
  bool is_cut = false;
};

// Judged by the first lines.
bool is_mat_export(std::string_view text);

// The facts in all the exports of one heap dump; null when they hold none. Adds to `notes` what was of no use.
// Throws InputError, also when the exports contradict each other.
std::unique_ptr<FactHeap> read_mat_exports(std::span<const MatExport> exports, std::vector<std::string>& notes);

}  // namespace dumpsleuth
