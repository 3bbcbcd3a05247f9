#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "parsers/heap/heap_contents.h"

namespace dumpsleuth {

struct HistogramRow {
  std::string name;
  ClassTotal total;
  ClassTotal before;  // Only in a comparison.

  std::int64_t more_instances() const { return static_cast<std::int64_t>(total.instances - before.instances); }
  std::int64_t more_bytes() const { return static_cast<std::int64_t>(total.shallow_bytes - before.shallow_bytes); }
};

// The classes that have instances, the largest first. Classes of one name from several loaders share a row.
// `totals` is by class index.
std::vector<HistogramRow> histogram_of(const Heap& heap, std::span<const ClassTotal> totals);

// The classes of either histogram, those that grew most first.
std::vector<HistogramRow> growth_between(std::span<const HistogramRow> before, std::span<const HistogramRow> after);

}  // namespace dumpsleuth
