#include <fmt/core.h>

#include <algorithm>

#include "parsers/mat/cell.h"
#include "parsers/mat/table.h"

// MAT's TXT export and its clipboard copy: a header, a rule, rows with their cells between bars, and a rule.
namespace dumpsleuth::mat {
namespace {

constexpr std::size_t kLevelWidth = 3;

bool is_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= 5 && line.find_first_not_of('-') == std::string_view::npos;
}

// The length of the branches that are drawn before a row of a tree, as in "|  '- ".
std::size_t branches_length(std::string_view line) {
  for (std::size_t start = 0; start + kLevelWidth <= line.size(); start += kLevelWidth) {
    const std::string_view level = line.substr(start, kLevelWidth);
    if (level == "|- " || level == "'- ") return start + kLevelWidth;
    if (level != "|  " && level != "   ") break;
  }
  return 0;
}

struct Bar {
  std::size_t byte = 0;
  std::size_t column = 0;  // In UTF-16 units, by which MAT pads.
};

std::vector<Bar> bars_in(std::string_view line, std::size_t start) {
  std::vector<Bar> bars;
  std::size_t column = start;
  for (std::size_t byte = start; byte < line.size(); ++byte) {
    const auto c = static_cast<unsigned char>(line[byte]);
    if (c == '|') bars.push_back({byte, column});
    if ((c & 0xC0) != 0x80) column += c >= 0xF0 ? 2 : 1;
  }
  return bars;
}

// A bar inside a value is not escaped, but it is not under one of the header's.
void drop_bars_in_values(std::vector<Bar>& bars, const std::vector<Bar>& header) {
  std::vector<Bar> aligned;
  std::set_intersection(bars.begin(), bars.end(), header.begin(), header.end(), std::back_inserter(aligned),
                        [](const Bar& a, const Bar& b) { return a.column < b.column; });
  if (aligned.size() == header.size()) {
    bars = std::move(aligned);
  } else {
    bars.erase(bars.begin(), bars.end() - header.size());
  }
}

std::vector<std::string> cells_between(std::string_view line, std::size_t start, const std::vector<Bar>& bars) {
  std::vector<std::string> cells;
  for (const Bar& bar : bars) {
    cells.emplace_back(trim(line.substr(start, bar.byte - start)));
    start = bar.byte + 1;
  }
  cells.emplace_back(trim(line.substr(start)));
  return cells;
}

std::vector<std::string> split_at_bars(std::string_view line) { return cells_between(line, 0, bars_in(line, 0)); }

class TextTableReader {
 public:
  explicit TextTableReader(std::string_view text) : rest_(text) {}

  // Moves past the next header and its rule.
  bool find_header() {
    header_ = {};
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
      if (is_rule(line) && header_.find('|') != std::string_view::npos) return true;
      header_ = line;
    }
    return false;
  }

  bool is_at_export() { return starts_export(split_at_bars(header_), split_at_bars(next_line())); }

  Table read_table(const std::string& file) {
    Table table(file, split_at_bars(header_));
    const std::vector<Bar> header_bars = bars_in(header_, 0);
    for (std::string_view line = next_line(); !is_rule(line); line = next_line()) {
      if (trim(rest_).empty()) {  // With no rule after it, the last line may be incomplete.
        if (line.starts_with("Total: ")) add_row(table, line, header_bars);
        if (!line.starts_with("Total: ")) table.mark_partial("ends before its table does");
        break;
      }
      add_row(table, line, header_bars);
    }
    return table;
  }

 private:
  // The next line that is not blank; empty at the end.
  std::string_view next_line() {
    while (!rest_.empty()) {
      ++line_number_;
      if (const std::string_view line = take_line(rest_); !trim(line).empty()) return line;
    }
    return {};
  }

  void add_row(Table& table, std::string_view line, const std::vector<Bar>& header_bars) const {
    const std::size_t start = branches_length(line);
    std::vector<Bar> bars = bars_in(line, start);
    if (bars.size() < header_bars.size()) {
      table.mark_partial(fmt::format("has a row that cannot be read at line {}", line_number_));
      return;
    }
    if (bars.size() > header_bars.size()) drop_bars_in_values(bars, header_bars);
    table.add({cells_between(line, start, bars), start / kLevelWidth, line_number_});
  }

  std::string_view rest_;
  std::string_view header_;
  std::size_t line_number_ = 0;
};

bool is_text_table(std::string_view text) {
  TextTableReader reader(head_of(text));
  return reader.find_header() && reader.is_at_export();
}

// People paste several copies into one file.
std::vector<Table> read_text_tables(const std::string& file, std::string_view text) {
  std::vector<Table> tables;
  for (TextTableReader reader(text); reader.find_header();) tables.push_back(reader.read_table(file));
  return tables;
}

}  // namespace

const TableFormat kTextFormat{is_text_table, read_text_tables};

}  // namespace dumpsleuth::mat
