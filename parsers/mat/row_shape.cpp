#include "parsers/mat/row_shape.h"

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <set>

namespace dumpsleuth::mat {
namespace {

bool has_word(std::string_view alias, std::initializer_list<std::string_view> words) {
  const std::string whole = word_of(alias);
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return whole.ends_with(word) || whole.ends_with(std::string(word) + "address");
  });
}

bool names_connection(std::string_view alias) {
  return has_word(alias, {"jedis", "connection", "conn", "client", "resource", "loan"});
}

bool is_own_name(const ResultColumn& column) {
  return column.form == Column::Form::Text && column.fields.size() == 1 && column.ends_with("name");
}

class PartAssigner {
 public:
  PartAssigner(QueryResult& result, const Facts& facts) : result_(result), facts_(facts) {}

  void assign() {
    drop_other_names();
    if (result_.lists_pools()) {
      assign_subject([&](const ResultColumn& column) { return has_word(column.start, {"pool"}) ? 1 : 0; });
      return;
    }
    split_subselect();
    assign_entry();
    assign_thread();
    assign_subject([&](const ResultColumn& column) {
      return has_word(column.start, {"map", "pool"}) || most_cells(column, is_pool()) ? 0 : 1;
    });
  }

 private:
  using NodeTest = std::function<bool(Facts::Node)>;

  // The columns that give an object whose part is still open.
  std::vector<const ResultColumn*> open_columns() const {
    std::vector<const ResultColumn*> open;
    for (const ResultColumn& column : result_.columns) {
      if (column.is_start() && Column::is_alias(column.start)) open.push_back(&column);
    }
    return open;
  }

  bool gives(std::string_view part) const {
    return std::any_of(result_.columns.begin(), result_.columns.end(),
                       [&](const ResultColumn& column) { return column.is_start() && column.start == part; });
  }

  // The first of the open columns that score highest; null when there is none.
  const ResultColumn* best(const std::function<int(const ResultColumn&)>& score) const {
    const ResultColumn* found = nullptr;
    int highest = -1;
    for (const ResultColumn* column : open_columns()) {
      if (const int points = score(*column); points > highest) {
        found = column;
        highest = points;
      }
    }
    return found;
  }

  const ResultColumn* first_that(const std::function<bool(const ResultColumn&)>& test) const {
    return best([&](const ResultColumn& column) { return test(column) ? 0 : -1; });
  }

  void rename(const ResultColumn& chosen, std::string_view part) {
    const std::string start = chosen.start;
    for (ResultColumn& column : result_.columns) {
      if (column.start == start) column.start = part;
    }
  }

  // Whether most of the column's objects are known to pass.
  bool most_cells(const ResultColumn& column, const NodeTest& test) const {
    std::ptrdiff_t balance = 0;
    for (const Row& row : result_.table->rows()) {
      const auto label = parse_address(row.cells[column.index]);
      if (!label) continue;
      const auto node = facts_.known_object(label->address);
      balance += node && test(*node) ? 1 : -1;
    }
    return balance > 0;
  }

  NodeTest is_pool() const {
    return [this](Facts::Node node) {
      return facts_.has_integer(facts_.known_field(node, "internalPool").value_or(node), "maxTotal");
    };
  }

  bool repeats(const ResultColumn& column) const {
    std::set<std::string_view> seen;
    const auto& rows = result_.table->rows();
    return std::any_of(rows.begin(), rows.end(),
                       [&](const Row& row) { return !seen.insert(row.cells[column.index]).second; });
  }

  bool holds_threads(const ResultColumn& column) const {
    const auto& rows = result_.table->rows();
    const auto first = rows.empty() ? std::nullopt : parse_object(rows[0].cells[column.index]);
    return (first && contains(first->class_name, "Thread")) ||
           most_cells(column, [this](Facts::Node node) { return facts_.is_thread(node); });
  }

  // Threads are not the only objects with a field called name.
  void drop_other_names() {
    if (shows_wait()) return;
    std::set<std::string> others;
    for (const ResultColumn* column : open_columns()) {
      if (!holds_threads(*column)) others.insert(column->start);
    }
    const bool lists_pools = result_.lists_pools();
    std::erase_if(result_.columns, [&](const ResultColumn& column) {
      return is_own_name(column) && (lists_pools || others.contains(column.start));
    });
  }

  bool shows_wait() const { return result_.has_field("parkBlocker") || result_.has_field("tid"); }

  // Beside t.e.getKey(), the t of t.p is the row of an inner query and no object.
  void split_subselect() {
    if (!result_.has_start(Column::kKey) && !result_.has_start(Column::kValue)) return;
    std::set<std::string> given;
    for (const ResultColumn* column : open_columns()) given.insert(column->start);
    for (ResultColumn& column : result_.columns) {
      if (!Column::is_alias(column.start) || given.contains(column.start)) continue;
      if (column.fields.empty() || column.fields[0] == Facts::kDominator) continue;
      column.start = column.fields[0];
      column.fields.erase(column.fields.begin());
    }
  }

  // A pool beside a connection is an entry of a map, whose owner is the row's third object or its thread.
  void assign_entry() {
    const ResultColumn* key = nullptr;
    if (!result_.has_start(Column::kKey)) {
      key = first_that([&](const ResultColumn& column) { return most_cells(column, is_pool()); });
      if (key == nullptr) key = first_that([](const ResultColumn& column) { return has_word(column.start, {"pool"}); });
      if (key == nullptr) return;
    }
    if (!result_.has_start(Column::kValue)) {
      const bool has_owner = open_columns().size() > (key != nullptr ? 2 : 1);
      int position = 0;
      const ResultColumn* value = best([&](const ResultColumn& column) {
        ++position;
        if (&column == key) return -1;
        if (names_connection(column.start)) return 1 << 20;
        if (!has_owner || has_word(column.start, {"map"}) || repeats(column)) return -1;
        return position + (most_cells(column, [](Facts::Node) { return true; }) ? 0 : 1 << 16);
      });
      if (value == nullptr) return;
      rename(*value, Column::kValue);
    }
    if (key != nullptr) rename(*key, Column::kKey);
  }

  // Finds the thread's own address, beside its name or what it is parked on.
  void assign_thread() {
    for (const ResultColumn& column : result_.columns) {
      const bool is_wait = column.fields.size() == 1 && (column.ends_with("parkBlocker") || column.ends_with("tid"));
      if (is_wait || is_own_name(column)) rename(column, Column::kThread);
    }
    if (!result_.has_start(Column::kThread) || gives(Column::kThread)) return;
    const ResultColumn* address = first_that([&](const ResultColumn& column) {
      return holds_threads(column) || has_word(column.start, {"thread"}) ||
             (shows_wait() && (open_columns().size() == 1 || has_word(column.start, {"address", "addr"})));
    });
    if (address != nullptr) rename(*address, Column::kThread);
  }

  // Paths whose variable has no column of its own start at the subject too, as in "toHex(..) AS pool, p.maxTotal".
  void assign_subject(const std::function<int(const ResultColumn&)>& score) {
    std::set<std::string> given;
    for (const ResultColumn* column : open_columns()) given.insert(column->start);
    if (const ResultColumn* subject = gives(Column::kSubject) ? nullptr : best(score))
      rename(*subject, Column::kSubject);
    for (ResultColumn& column : result_.columns) {
      if (!Column::is_alias(column.start) || given.contains(column.start)) continue;
      if (column.fields.empty()) column.fields.push_back(column.start);  // A list under an alias.
      column.start = Column::kSubject;
    }
  }

  QueryResult& result_;
  const Facts& facts_;
};

}  // namespace

void assign_parts(QueryResult& result, const Facts& facts) { PartAssigner(result, facts).assign(); }

}  // namespace dumpsleuth::mat
