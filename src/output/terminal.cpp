#include "src/output/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "src/output/escape.h"

namespace dumpsleuth {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

// The offset after `count` characters.
std::size_t offset_after(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_character(text[at]) && count-- == 0) return at;
  }
  return text.size();
}

std::string aligned_row(const Table& table, const std::vector<std::string>& cells,
                        const std::vector<std::size_t>& widths) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string cell = inert(cells[i]);
    const std::string padding(widths.at(i) - width_of(cell), ' ');
    line += table.columns[i].is_number ? padding + cell : cell + padding;
    line += "  ";
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array<std::string_view, 7> kCodes{"", "1", "2", "1;31", "1;33", "1;32", "36"};  // In the order of Ink.
  if (!colour || ink == Ink::Plain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

bool is_terminal(int descriptor) {
  const char* type = std::getenv("TERM");
  return isatty(descriptor) == 1 && (type == nullptr || std::string_view(type) != "dumb");
}

std::size_t width_of(std::string_view text) { return std::count_if(text.begin(), text.end(), starts_character); }

std::string shortened(std::string_view text, std::size_t width) {
  const std::size_t full = width_of(text);
  if (full <= width) return std::string(text);
  const std::size_t kept = std::max<std::size_t>(width, 3) - 3;
  return fmt::format("{}...{}", text.substr(0, offset_after(text, kept - kept / 2)),
                     text.substr(offset_after(text, full - kept / 2)));
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  for (std::size_t limit = offset_after(text, width); limit < text.size(); limit = offset_after(text, width)) {
    std::size_t space = text.rfind(' ', limit);
    if (space == std::string_view::npos) space = text.find(' ', limit);
    if (space == std::string_view::npos) break;
    lines.push_back(text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  lines.push_back(text);
  return lines;
}

std::string text_table(const Table& table, const Style& style, std::string_view indent) {
  std::vector<std::string> headings;
  std::vector<std::size_t> widths;
  for (const Table::Column& column : table.columns) {
    headings.push_back(column.heading);
    widths.push_back(width_of(inert(column.heading)));
  }
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), width_of(inert(row[i])));
  }
  std::string out = fmt::format("{}{}\n", indent, style.paint(Ink::Dim, aligned_row(table, headings, widths)));
  for (const auto& row : table.rows) out += fmt::format("{}{}\n", indent, aligned_row(table, row, widths));
  return out;
}

}  // namespace dumpsleuth
