#include "parsers/mat/query_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "parsers/error.h"
#include "parsers/mat/row_shape.h"

namespace dumpsleuth::mat {
namespace {

class RowReader {
 public:
  RowReader(const QueryResult& result, const Row& row, Facts& facts) : result_(result), row_(row), facts_(facts) {}

  void read() {
    facts_.read_from(result_.table->file(), row_.line);
    for (const ResultColumn& column : result_.columns) {
      if (!is_null(row_.cells[column.index])) read_cell(column, row_.cells[column.index]);
    }
    relate_starts();
  }

 private:
  using Node = Facts::Node;

  std::optional<Node> given(std::string_view start) const {
    const auto found = starts_.find(start);
    return found == starts_.end() ? std::nullopt : std::optional(found->second);
  }

  Node start_node(std::string_view start) {
    if (start == Column::kPool) {
      const Node subject = start_node(Column::kSubject);
      return facts_.known_field(subject, "internalPool").value_or(subject);
    }
    if (const auto node = given(start)) return *node;
    return starts_[start] = facts_.unknown_object();
  }

  // The object that is `steps` fields along the column's path.
  Node walk(const Column& column, std::size_t steps) {
    Node node = start_node(column.start);
    for (std::size_t step = 0; step < steps; ++step) node = facts_.follow(node, column.fields[step]);
    return node;
  }

  void read_cell(const ResultColumn& column, std::string_view cell) {
    const std::size_t length = column.fields.size();
    if (column.form == Column::Form::Address) {
      read_object(column, cell);
    } else if (column.form == Column::Form::List) {
      const auto items = parse_list(cell);
      if (!items) reject(column, "a list");
      read_list(walk(column, length), *items);
    } else if (column.form == Column::Form::Text) {
      if (column.ends_with("name")) facts_.add_thread(walk(column, length - 1));
      facts_.set_text(walk(column, length), cell);
    } else {
      const auto number = parse_integer(cell);
      if (!number) reject(column, "a whole number, true or false");
      const auto set = column.form == Column::Form::Count ? &Facts::correct_integer : &Facts::set_integer;
      (facts_.*set)(walk(column, length - 1), column.fields.back(), *number);
    }
  }

  void read_object(const ResultColumn& column, std::string_view cell) {
    const auto label = parse_address(cell);
    // hash_entries shows a string's text in place of its address.
    if (!label && (column.start == Column::kKey || column.start == Column::kValue)) return;
    if (!label) reject(column, "an address");
    const Node object = facts_.object(*label);
    if (column.fields.empty() && !given(column.start)) {
      starts_[column.start] = object;
    } else {
      facts_.identify(walk(column, column.fields.size()), object);
    }
  }

  void read_list(Node owner, const std::vector<ListItem>& items) {
    for (const ListItem& item : items) {
      const Node value = facts_.object(item.value);
      facts_.add_element(owner, item.key ? facts_.entry(facts_.object(*item.key), value) : value);
    }
  }

  // The thread holds the subject, which has the row's other objects and its entry.
  void relate_starts() {
    const auto thread = given(Column::kThread);
    const auto subject = given(Column::kSubject);
    std::optional<Node> held = given(Column::kValue);
    if (const auto key = given(Column::kKey); key && held) held = facts_.entry(*key, *held);
    if (subject) {
      if (held) facts_.add_element(*subject, *held);
      held = subject;
      for (const auto& [alias, node] : starts_) {
        if (Column::is_alias(alias)) facts_.add_loose_field(*subject, alias, node);
      }
    }
    if (thread) facts_.add_thread(*thread);
    if (thread && held) facts_.add_local(*thread, *held, -1);
  }

  // The cell is not quoted, since it may be the application's data.
  [[noreturn]] void reject(const ResultColumn& column, std::string_view expected) const {
    throw InputError(result_.table->where(row_),
                     fmt::format("the cell under \"{}\" is not {}; use the file as MAT wrote it",
                                 result_.table->header()[column.index], expected));
  }

  const QueryResult& result_;
  const Row& row_;
  Facts& facts_;
  std::map<std::string_view, Node> starts_;
};

}  // namespace

void read_query_result(QueryResult result, Facts& facts) {
  assign_parts(result, facts);
  // The row's own objects come first, and what a pool is depends on whether its subject has an internalPool.
  std::stable_sort(result.columns.begin(), result.columns.end(), [](const ResultColumn& a, const ResultColumn& b) {
    return std::pair(!a.is_start(), a.start == Column::kPool) < std::pair(!b.is_start(), b.start == Column::kPool);
  });
  for (const Row& row : result.table->rows()) RowReader(result, row, facts).read();
}

}  // namespace dumpsleuth::mat
