#include "parsers/mat/query_result.h"

#include <algorithm>

#include "parsers/mat/facts.h"

namespace dumpsleuth::mat {
namespace {

using Form = Column::Form;

// An alias hides that a column is @objectAddress. No heap starts this low, and objects are aligned.
bool looks_like_address(std::int64_t number) { return number >= (1 << 24) && number % 8 == 0; }

// Any when the column is empty.
Form form_of_cells(const Table& table, std::size_t index) {
  bool has_integers = false;
  bool has_text = false;
  bool all_like_addresses = true;
  for (const Row& row : table.rows()) {
    const std::string& cell = row.cells[index];
    if (is_null(cell)) continue;
    if (const auto items = parse_list(cell); items && !items->empty()) return Form::List;
    if (const auto label = parse_object(cell); label && label->before.empty()) return Form::Address;
    const auto number = parse_integer(cell);
    (number ? has_integers : has_text) = true;
    all_like_addresses = all_like_addresses && number && looks_like_address(*number);
  }
  if (has_text) return Form::Text;
  if (!has_integers) return Form::Any;
  return all_like_addresses ? Form::Address : Form::Integer;
}

bool names_thread(std::string_view alias) {
  const std::string word = word_of(alias);
  return contains(word, "thread") || word == "owner" || word == "holder" || word == "worker" || word == "borrower";
}

// Returns whether the column is of use. Of all text, only the names of threads and hosts are.
bool settle(Column& column, const Table& table, std::size_t index) {
  if (column.form == Form::Any) column.form = form_of_cells(table, index);
  if (column.form == Form::Text && column.fields.empty() && names_thread(column.start)) column.start = Column::kThread;
  const bool is_thread = column.fields.empty() ? column.start == Column::kThread : column.ends_with(Facts::kDominator);
  if (column.form == Form::Integer && (is_thread || column.ends_with("name") || column.ends_with("host"))) {
    column.form = Form::Text;
  }
  if (column.form == Form::Text) {
    if (is_thread) column.fields.emplace_back("name");
    if (column.ends_with("host")) return true;
    const std::size_t length = column.fields.size();
    return column.ends_with("name") && (length == 1 || column.fields[length - 2] == Facts::kDominator);
  }
  if (column.form == Form::Integer) {
    if (column.ends_with("allObjects")) column.fields.emplace_back("baseCount");
    if (column.ends_with("idleObjects")) column.fields.emplace_back("count");
    return !column.fields.empty();
  }
  return column.form != Form::Any;
}

}  // namespace

QueryResult::QueryResult(const Table& source) : table(&source) {
  for (std::size_t index = 0; index < source.header().size(); ++index) {
    auto column = parse_heading(source.header()[index]);
    if (column && settle(*column, source, index)) {
      columns.push_back({std::move(*column), index});
    } else if (column && column->form == Form::Integer) {
      unread.push_back(source.header()[index]);
    }
  }
}

bool QueryResult::has_field(std::string_view last_field) const {
  return std::any_of(columns.begin(), columns.end(),
                     [&](const Column& column) { return column.ends_with(last_field); });
}

bool QueryResult::has_start(std::string_view start) const {
  return std::any_of(columns.begin(), columns.end(), [&](const Column& column) { return column.start == start; });
}

bool is_null(std::string_view cell) { return cell.empty() || cell == "null" || cell == "0x0"; }

std::optional<ObjectLabel> parse_address(std::string_view cell) {
  if (const auto label = parse_object(cell)) return label->address != 0 ? label : std::nullopt;
  const auto number = parse_integer(cell);
  if (!number || *number <= 1) return std::nullopt;
  return ObjectLabel{.address = static_cast<ObjectId>(*number)};
}

}  // namespace dumpsleuth::mat
