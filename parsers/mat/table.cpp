#include "parsers/mat/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/mat/cell.h"

namespace dumpsleuth::mat {
namespace {

constexpr std::size_t kBatchRows = 500;

bool is_filled(const std::string& cell) { return !cell.empty(); }

bool holds_object(const std::string& cell) {
  const auto label = parse_object(cell);
  return label && label->before.empty();
}

// The lines of a log start with a time, or have settings in them.
bool can_be_heading(const std::string& cell) {
  return cell.empty() || (!threads::is_digit(cell[0]) && !contains(cell, "=") && !holds_object(cell));
}

bool is_telling_heading(const std::string& heading) {
  constexpr std::array<std::string_view, 4> kEndings = {"maxTotal", "notEmpty", "parkBlocker", "@objectAddress"};
  const auto ends_it = [&](std::string_view ending) { return heading.ends_with(ending); };
  return heading == "Shallow Heap" ||
         (!contains(heading, " ") && std::any_of(kEndings.begin(), kEndings.end(), ends_it));
}

}  // namespace

Table::Table(std::string file, std::vector<std::string> header) : file_(std::move(file)), header_(std::move(header)) {
  while (!header_.empty() && header_.back().empty()) header_.pop_back();
  if (header_.size() > limits::kMatColumns) {
    throw InputError(file_, fmt::format("has more than {} columns, which is the limit", limits::kMatColumns));
  }
}

void Table::add(Row row) {
  if (std::none_of(row.cells.begin(), row.cells.end(), is_filled) || read_total(row)) return;
  if (row.cells.size() > header_.size() &&
      std::any_of(row.cells.begin() + header_.size(), row.cells.end(), is_filled)) {
    throw InputError(where(row), fmt::format("has more cells than the {} of the header", header_.size()));
  }
  if ((rows_.size() + 1) * header_.size() > limits::kMatCells) {
    throw InputError(file_, fmt::format("has more than {} cells, which is the limit", limits::kMatCells));
  }
  row.cells.resize(header_.size());
  if (row.cells != header_) rows_.push_back(std::move(row));
}

// "Total: 12 entries", "Total: 25 of 92 entries; 67 more" or "Total: 3 entries (9 filtered)".
bool Table::read_total(const Row& row) {
  const auto total = std::find_if(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
    return cell.starts_with("Total: ") && cell.find(" entr") != std::string::npos;
  });
  if (total == row.cells.end()) return false;
  has_totals_ = true;
  if (total->find(" of ") != std::string::npos) mark_partial(fmt::format("lacks rows (\"{}\")", *total));
  if (total->find("filtered") != std::string::npos) mark_partial(fmt::format("was filtered (\"{}\")", *total));
  return true;
}

void Table::mark_partial(std::string why) {
  if (why_partial_.empty()) why_partial_ = std::move(why);
}

void Table::check_batch_limit() {
  std::vector<std::size_t> siblings;  // At each level down to the current row.
  const auto close_levels = [&](std::size_t kept) {
    for (; siblings.size() > kept; siblings.pop_back()) {
      if (siblings.back() != kBatchRows) continue;
      mark_partial(fmt::format("has exactly {} rows, where MAT's batch mode stops without saying so", kBatchRows));
    }
  };
  for (const Row& row : rows_) {
    close_levels(row.depth + 1);
    siblings.resize(row.depth + 1);
    ++siblings.back();
  }
  close_levels(0);
}

std::size_t Table::column(std::string_view heading) const {
  return std::find(header_.begin(), header_.end(), heading) - header_.begin();
}

std::string Table::where(const Row& row) const { return fmt::format("{}:{}", file_, row.line); }

bool starts_export(const std::vector<std::string>& header, const std::vector<std::string>& next) {
  if (std::count_if(header.begin(), header.end(), is_filled) < 2) return false;
  if (!std::all_of(header.begin(), header.end(), can_be_heading)) return false;
  if (std::any_of(header.begin(), header.end(), is_telling_heading)) return true;
  if (next.empty()) return std::find(header.begin(), header.end(), "pool") != header.end();  // No loans at all.
  return next.size() + 1 >= header.size() && next.size() <= header.size() + 1 &&
         std::any_of(next.begin(), next.end(), holds_object);
}

std::string_view head_of(std::string_view text) {
  constexpr std::size_t kHeadBytes = 1 << 16;
  text = text.substr(0, kHeadBytes);
  std::string_view rest = text;
  for (std::size_t line = 0; line < kTitleLines; ++line) take_line(rest);
  return text.substr(0, text.size() - rest.size());
}

}  // namespace dumpsleuth::mat
