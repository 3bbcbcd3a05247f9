#include "analyzers/memory/histogram.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace dumpsleuth {
namespace {

using RowsByName = std::unordered_map<std::string_view, HistogramRow>;

std::vector<HistogramRow> by_growth(const RowsByName& by_name) {
  std::vector<HistogramRow> rows;
  rows.reserve(by_name.size());
  for (const auto& [name, row] : by_name) rows.push_back({std::string(name), row.total, row.before});
  std::sort(rows.begin(), rows.end(), [](const HistogramRow& a, const HistogramRow& b) {
    return std::tuple(b.more_bytes(), b.more_instances(), std::string_view(a.name)) <
           std::tuple(a.more_bytes(), a.more_instances(), std::string_view(b.name));
  });
  return rows;
}

}  // namespace

std::vector<HistogramRow> histogram_of(const Heap& heap, std::span<const ClassTotal> totals) {
  RowsByName rows;
  for (const HeapClass* type : heap.classes()) {
    if (totals[type->index].instances > 0) rows[type->name].total += totals[type->index];
  }
  return by_growth(rows);
}

std::vector<HistogramRow> growth_between(std::span<const HistogramRow> before, std::span<const HistogramRow> after) {
  RowsByName rows;
  for (const HistogramRow& row : before) rows[row.name].before = row.total;
  for (const HistogramRow& row : after) rows[row.name].total = row.total;
  return by_growth(rows);
}

}  // namespace dumpsleuth
