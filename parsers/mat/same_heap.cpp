#include "parsers/mat/same_heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "parsers/error.h"

namespace dumpsleuth::mat {
namespace {

// The columns that are bound to mention one of the pools, in an incident that is about pools.
bool mentions_pools(const QueryResult& result, const ResultColumn& column) {
  if (column.ends_with("dataSource") || column.ends_with("memberOf")) return true;
  if (!column.is_start()) return false;
  const auto& rows = result.table->rows();
  const auto first = rows.empty() ? std::nullopt : parse_object(rows[0].cells[column.index]);
  if (first && !first->class_name.empty()) return column.start == Column::kKey && first->class_name.ends_with("Pool");
  return word_of(column.start) == "pool";
}

// Objects, and the last file that listed some.
struct Listed {
  std::set<ObjectId> addresses;
  std::string_view file;

  void add(const QueryResult& result, const ResultColumn& column) {
    if (column.form != Column::Form::Address) return;
    file = result.table->file();
    for (const Row& row : result.table->rows()) {
      if (const auto label = parse_address(row.cells[column.index])) addresses.insert(label->address);
    }
  }
};

void check_they_meet(const Listed& some, const Listed& all, std::string_view what) {
  if (some.addresses.empty() || all.addresses.empty()) return;
  if (std::any_of(some.addresses.begin(), some.addresses.end(),
                  [&](ObjectId id) { return all.addresses.contains(id); }))
    return;
  throw InputError(some.file,
                   fmt::format("none of its {} is in {}; export all files from the same heap dump", what, all.file));
}

void check_pools(std::span<const QueryResult> results) {
  Listed pools;
  for (const QueryResult& result : results) {
    if (!result.lists_pools() || !result.table->why_partial().empty()) continue;
    if (std::none_of(result.columns.begin(), result.columns.end(), std::mem_fn(&ResultColumn::is_start))) continue;
    for (const ResultColumn& column : result.columns) pools.add(result, column);
  }
  for (const QueryResult& result : results) {
    Listed mentioned;
    for (const ResultColumn& column : result.columns) {
      if (!result.lists_pools() && mentions_pools(result, column)) mentioned.add(result, column);
    }
    check_they_meet(mentioned, pools, "pools");
  }
}

// The holders of loans and of threads go by one alias. A single letter is a variable, which any query may use.
void check_holders(std::span<const QueryResult> results) {
  std::map<std::string_view, Listed> with_threads;
  std::map<std::string_view, Listed> with_loans;
  for (const QueryResult& result : results) {
    if (result.lists_pools() || !result.table->why_partial().empty()) continue;
    for (const ResultColumn& column : result.columns) {
      if (!column.is_start() || !Column::is_alias(column.start) || column.start.size() == 1) continue;
      (result.has_field("name") ? with_threads : with_loans)[column.start].add(result, column);
    }
  }
  for (const auto& [alias, holders] : with_loans) check_they_meet(holders, with_threads[alias], "holders");
}

}  // namespace

void check_same_heap(std::span<const QueryResult> results) {
  check_pools(results);
  check_holders(results);
}

}  // namespace dumpsleuth::mat
