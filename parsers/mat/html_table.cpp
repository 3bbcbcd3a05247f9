#include <libxml/HTMLparser.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "parsers/error.h"
#include "parsers/mat/cell.h"
#include "parsers/mat/table.h"

// The parser limits nesting to 256 levels, which bounds the recursion here.
namespace dumpsleuth::mat {
namespace {

std::string_view view_of(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

bool is_element(const xmlNode* node, std::string_view name) {
  return node->type == XML_ELEMENT_NODE && view_of(node->name) == name;
}

bool has_class(const xmlNode* element, std::string_view name) {
  const xmlAttr* attribute = xmlHasProp(element, reinterpret_cast<const xmlChar*>("class"));
  return attribute != nullptr && attribute->children != nullptr && view_of(attribute->children->content) == name;
}

// Does not look inside what it finds.
void find_elements(const xmlNode* parent, std::string_view name, std::vector<const xmlNode*>& found) {
  for (const xmlNode* node = parent->children; node != nullptr; node = node->next) {
    if (is_element(node, name)) {
      found.push_back(node);
    } else if (node->type == XML_ELEMENT_NODE) {
      find_elements(node, name, found);
    }
  }
}

// Returns false at a line break, after which MAT puts links of its own.
bool append_first_line(const xmlNode* parent, std::string& text) {
  for (const xmlNode* node = parent->children; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) text += view_of(node->content);
    if (is_element(node, "br") || (node->type == XML_ELEMENT_NODE && !append_first_line(node, text))) return false;
  }
  return true;
}

Row read_html_row(const xmlNode* element) {
  constexpr std::string_view kHasChildren = "\u00bb";
  Row row{.line = static_cast<std::size_t>(std::max(xmlGetLineNo(element), 1L))};
  for (const xmlNode* node = element->children; node != nullptr; node = node->next) {
    if (!is_element(node, "td") && !is_element(node, "th")) continue;
    std::string text;
    append_first_line(node, text);
    std::string_view cell = trim(text);
    if (row.cells.empty() && has_class(element->parent, "tree")) {  // Branches are drawn a character to a level.
      row.depth = std::min(cell.find_first_not_of(".|+\\"), cell.size());
      cell.remove_prefix(row.depth);
      if (cell.ends_with(kHasChildren)) cell.remove_suffix(kHasChildren.size());
    }
    row.cells.emplace_back(trim(cell));
  }
  return row;
}

std::optional<Table> read_html_table(const std::string& file, const xmlNode* element) {
  std::vector<const xmlNode*> rows;
  find_elements(element, "tr", rows);
  if (rows.empty() || !has_class(element, "result") || !is_element(rows[0]->parent, "thead")) return std::nullopt;
  Table table(file, read_html_row(rows[0]).cells);
  for (std::size_t index = 1; index < rows.size(); ++index) {
    Row row = read_html_row(rows[index]);
    row.cells.resize(table.header().size());
    if (has_class(rows[index], "filter")) {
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
  [[maybe_unused]] static const bool initialised = (xmlInitParser(), true);  // Needed once before use from threads.
  const bool is_whole = text.rfind("</html>") != std::string_view::npos;
  if (!is_whole) text = text.substr(0, text.rfind("</tr>"));
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> page(
      htmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, "UTF-8",
                     HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC),
      xmlFreeDoc);
  const xmlNode* root = xmlDocGetRootElement(page.get());
  if (root == nullptr) throw InputError(file, "cannot be read as HTML");

  std::vector<const xmlNode*> elements;
  find_elements(root, "table", elements);
  std::vector<Table> tables;
  for (const xmlNode* element : elements) {
    if (auto table = read_html_table(file, element)) tables.push_back(std::move(*table));
  }
  if (!is_whole && !tables.empty()) tables.back().mark_partial("ends before its page does");
  return tables;
}

}  // namespace

const TableFormat kHtmlFormat{is_html_table, read_html_tables};

}  // namespace dumpsleuth::mat
