#pragma once

#include <string>
#include <vector>

#include "parsers/mat/cell.h"
#include "parsers/mat/column.h"
#include "parsers/mat/table.h"

namespace dumpsleuth::mat {

// A column whose form is settled, from its heading and its cells.
struct ResultColumn : Column {
  std::size_t index = 0;

  // It gives one of the row's objects itself, and not a field.
  bool is_start() const { return fields.empty() && form == Form::Address; }
};

// The table that an OQL query or hash_entries gave.
struct QueryResult {
  explicit QueryResult(const Table& source);

  bool has_field(std::string_view last_field) const;
  bool has_start(std::string_view start) const;
  // Whether it describes pools, and so whether it must be read before the tables that mention them.
  bool lists_pools() const {
    return has_field("maxTotal") || has_field("idleObjects") || has_field("notEmpty") || has_start(Column::kPool);
  }

  const Table* table;
  std::vector<ResultColumn> columns;  // Those that are of use.
  std::vector<std::string> unread;    // The headings of integer columns that are not understood.
};

bool is_null(std::string_view cell);

// The object in a cell of an Address column.
std::optional<ObjectLabel> parse_address(std::string_view cell);

}  // namespace dumpsleuth::mat
