#include <csv.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "parsers/mat/cell.h"
#include "parsers/mat/table.h"

namespace dumpsleuth::mat {
namespace {

// MAT writes the first two. The others come from spreadsheets.
constexpr std::string_view kSeparators = ",;\t|";

// Gives each record that is not blank to `take`, and returns whether the last one ended with a line end.
bool for_each_record(std::string_view text, char separator, const std::function<void(Row)>& take) {
  struct Records {
    Row open;
    std::vector<Row> closed;
  } records;
  const auto end_cell = [](void* cell, std::size_t size, void* context) {
    static_cast<Records*>(context)->open.cells.emplace_back(trim({static_cast<const char*>(cell), size}));
  };
  const auto end_record = [](int, void* context) {
    auto& self = *static_cast<Records*>(context);
    self.closed.push_back(std::exchange(self.open, {}));
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 1 << 12);

  // A line at a time, to number the records and to keep exceptions out of the library.
  bool is_ended = true;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    if (csv_parse(&parser, text.data(), size, end_cell, end_record, &records) != size) throw std::bad_alloc();
    text.remove_prefix(size);
    if (text.empty()) {
      const std::size_t ended = records.closed.size();
      csv_fini(&parser, end_cell, end_record, &records);
      is_ended = records.closed.size() == ended;
    }
    for (Row& row : records.closed) {
      row.line = line;
      if (std::any_of(row.cells.begin(), row.cells.end(), [](auto& cell) { return !cell.empty(); }))
        take(std::move(row));
    }
    records.closed.clear();
  }
  return is_ended;
}

struct CsvLayout {
  char separator = 0;
  std::size_t header_index = 0;  // Among the records.
};

std::optional<CsvLayout> find_layout(std::string_view text) {
  const std::string_view head = head_of(text);
  for (const char separator : kSeparators) {
    if (head.find(separator) == std::string_view::npos) continue;
    std::vector<Row> rows;
    for_each_record(head, separator, [&](Row row) { rows.push_back(std::move(row)); });
    rows.emplace_back();
    for (std::size_t index = 0; index + 1 < rows.size(); ++index) {
      if (starts_export(rows[index].cells, rows[index + 1].cells)) return CsvLayout{separator, index};
    }
  }
  return std::nullopt;
}

// Text that someone added below the table.
bool is_remark(const Row& row) {
  return std::all_of(row.cells.begin() + 1, row.cells.end(), [](auto& cell) { return cell.empty(); }) &&
         !row.cells[0].starts_with("Total: ") && !parse_object(row.cells[0]);
}

std::vector<Table> read_csv(const std::string& file, std::string_view text) {
  const CsvLayout layout = find_layout(text).value();
  std::vector<Table> tables;
  std::size_t index = 0;
  std::size_t width = 0;  // With the empty cell after MAT's closing separator.
  std::optional<Row> last;
  const auto add_last = [&] {
    if (last && !is_remark(*last)) tables[0].add(std::move(*last));
  };
  const bool is_ended = for_each_record(text, layout.separator, [&](Row row) {
    if (index == layout.header_index) {
      width = row.cells.size();
      tables.emplace_back(file, std::move(row.cells));
    } else if (index > layout.header_index) {
      add_last();
      last = std::move(row);
    }
    ++index;
  });
  if (!is_ended && last && last->cells.size() < width) {
    tables[0].mark_partial("ends in the middle of a row");
  } else {
    add_last();
  }
  return tables;
}

}  // namespace

const TableFormat kCsvFormat{[](std::string_view text) { return find_layout(text).has_value(); }, read_csv};

}  // namespace dumpsleuth::mat
