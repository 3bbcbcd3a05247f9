#include "parsers/mat/same_heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "parsers/error.h"

namespace dumpsleuth::mat {
namespace {

void add_addresses(const QueryResult& result, const ResultColumn& column, std::set<ObjectId>& addresses) {
  if (column.form != Column::Form::Address) return;
  for (const Row& row : result.table->rows()) {
    if (const auto label = parse_address(row.cells[column.index])) addresses.insert(label->address);
  }
}

// The columns that are bound to mention one of the pools, in an incident that is about pools.
bool mentions_pools(const QueryResult& result, const ResultColumn& column) {
  if (column.ends_with("dataSource") || column.ends_with("memberOf")) return true;
  if (!column.is_start()) return false;
  const auto& rows = result.table->rows();
  const auto first = rows.empty() ? std::nullopt : parse_object(rows[0].cells[column.index]);
  if (first && !first->class_name.empty()) return column.start == Column::kKey && first->class_name.ends_with("Pool");
  return word_of(column.start) == "pool";
}

}  // namespace

void check_same_heap(std::span<const QueryResult> results) {
  std::set<ObjectId> pools;
  const QueryResult* pool_list = nullptr;
  for (const QueryResult& result : results) {
    if (!result.lists_pools() || !result.table->why_partial().empty()) continue;
    if (std::none_of(result.columns.begin(), result.columns.end(), std::mem_fn(&ResultColumn::is_start))) continue;
    pool_list = &result;
    for (const ResultColumn& column : result.columns) add_addresses(result, column, pools);
  }
  if (pool_list == nullptr) return;

  for (const QueryResult& result : results) {
    std::set<ObjectId> mentioned;
    for (const ResultColumn& column : result.columns) {
      if (!result.lists_pools() && mentions_pools(result, column)) add_addresses(result, column, mentioned);
    }
    if (mentioned.empty() ||
        std::any_of(mentioned.begin(), mentioned.end(), [&](ObjectId id) { return pools.contains(id); })) {
      continue;
    }
    throw InputError(
        result.table->file(),
        fmt::format("none of its pools is in {}; export all files from the same heap dump", pool_list->table->file()));
  }
}

}  // namespace dumpsleuth::mat
