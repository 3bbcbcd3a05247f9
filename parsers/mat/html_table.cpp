#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "parsers/error.h"
#include "parsers/html_page.h"
#include "parsers/limits.h"
#include "parsers/mat/cell.h"
#include "parsers/mat/table.h"

namespace dumpsleuth::mat {
namespace {

// Does not look inside what it finds.
void find_elements(const HtmlNode& parent, std::string_view name, std::vector<HtmlNode>& found) {
  for (const HtmlNode& node : parent.children()) {
    if (node.name() == name) {
      found.push_back(node);
    } else {
      find_elements(node, name, found);
    }
  }
}

// Returns false at a line break, after which MAT puts links of its own.
bool append_first_line(const HtmlNode& parent, std::string& text) {
  for (const HtmlNode& node : parent.children()) {
    text += node.text().value_or("");
    if (node.name() == "br" || !append_first_line(node, text)) return false;
  }
  return true;
}

Row read_html_row(const HtmlNode& element) {
  constexpr std::string_view kHasChildren = "\u00bb";
  Row row{.line = element.line()};
  for (const HtmlNode& node : element.children()) {
    if (node.name() != "td" && node.name() != "th") continue;
    std::string text;
    append_first_line(node, text);
    std::string_view cell = trim(text);
    if (row.cells.empty() && element.parent().has_class("tree")) {  // Branches are drawn a character to a level.
      row.depth = std::min(cell.find_first_not_of(".|+\\"), cell.size());
      cell.remove_prefix(row.depth);
      if (cell.ends_with(kHasChildren)) cell.remove_suffix(kHasChildren.size());
    }
    row.cells.emplace_back(trim(cell));
  }
  return row;
}

std::optional<Table> read_html_table(const std::string& file, const HtmlNode& element) {
  std::vector<HtmlNode> rows;
  find_elements(element, "tr", rows);
  if (rows.empty() || !element.has_class("result") || rows[0].parent().name() != "thead") return std::nullopt;
  Table table(file, read_html_row(rows[0]).cells);
  for (std::size_t index = 1; index < rows.size(); ++index) {
    Row row = read_html_row(rows[index]);
    row.cells.resize(table.header().size());
    if (rows[index].has_class("filter")) {
      table.mark_partial("was filtered");
    } else {
      table.add(std::move(row));
    }
  }
  return table;
}

bool is_html_table(std::string_view text) {
  return trim(head_of(text)).starts_with('<') && text.find("<table class=\"result\"") != std::string_view::npos;
}

std::vector<Table> read_html_tables(const std::string& file, std::string_view text) {
  const bool is_whole = text.rfind("</html>") != std::string_view::npos;
  if (!is_whole) text = text.substr(0, text.rfind("</tr>"));
  const std::optional<HtmlPage> page = HtmlPage::parse(text);
  if (!page) throw InputError(file, fmt::format("nests HTML deeper than the limit of {}", limits::kHtmlDepth));

  std::vector<HtmlNode> elements;
  find_elements(page->root(), "table", elements);
  std::vector<Table> tables;
  for (const HtmlNode& element : elements) {
    if (auto table = read_html_table(file, element)) tables.push_back(std::move(*table));
  }
  if (!is_whole && !tables.empty()) tables.back().mark_partial("ends before its page does");
  return tables;
}

}  // namespace

const TableFormat kHtmlFormat{is_html_table, read_html_tables};

}  // namespace dumpsleuth::mat
