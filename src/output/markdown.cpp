#include "src/output/markdown.h"

#include <fmt/core.h>

#include "src/output/escape.h"

namespace dumpsleuth {

std::string markdown_code(std::string_view text) {
  const std::string code = inert(text);
  std::string fence = "`";
  while (code.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || code.empty() ? " " : "", code);
}

std::string markdown_table(const Table& table) {
  std::string out = "|";
  for (const Table::Column& column : table.columns) out += fmt::format(" {} |", column.heading);
  out += "\n|";
  for (const Table::Column& column : table.columns) out += column.is_number ? " ---: |" : " --- |";
  for (const auto& row : table.rows) {
    out += "\n|";
    for (const std::string& cell : row) out += fmt::format(" {} |", markdown_escaped(cell));
  }
  return out + "\n\n";
}

}  // namespace dumpsleuth
