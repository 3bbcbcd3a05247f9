#include <algorithm>
#include <array>

#include "parsers/html_page.h"
#include "parsers/threads/arrival/rewrites.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

constexpr std::array<std::string_view, 11> kSignsOfHtml{"&lt;", "&quot;", "&#",     "&nbsp;", "<br", "<BR",
                                                        "<pre", "<PRE",   "</div>", "</td>",  "</p>"};
constexpr std::array<std::string_view, 10> kBlockElements{"div", "p",  "pre", "tr", "li",
                                                          "h1",  "h2", "h3",  "h4", "table"};

bool has_line_break(const HtmlNode& element) {
  return std::ranges::any_of(element.children(), [](const HtmlNode& node) { return node.name() == "br"; });
}

// Lays a page out much as a browser copies it, with a tab between cells. Keeps line ends outside tables, since a dump
// is often put into a page that does nothing to show them.
class PageText {
 public:
  std::string of(const HtmlNode& root) {
    append_children(root, false);
    return std::move(text_);
  }

 private:
  void append_children(const HtmlNode& parent, bool is_in_table) {
    for (const HtmlNode& node : parent.children()) {
      if (const auto text = node.text()) {
        append_text(*text, is_in_table);
      } else {
        append_element(node, is_in_table);
      }
    }
  }

  void append_element(const HtmlNode& element, bool is_in_table) {
    const std::string_view name = element.name();
    if (name == "head" || name == "script" || name == "style") return;
    const bool is_cell = name == "td" || name == "th";
    const bool is_block = std::ranges::count(kBlockElements, name) > 0 || (is_cell && has_line_break(element));
    if (name == "br") text_ += '\n';
    if (is_block) end_line();
    follows_break_ = follows_break_ || name == "br";
    const bool keeps_lines = name == "pre" || name == "textarea" || (is_cell && is_block);
    append_children(element, name == "table" || (is_in_table && !keeps_lines));
    if (is_block) end_line();
    if (is_cell && !is_block) text_ += '\t';
  }

  void append_text(std::string_view text, bool is_in_table) {
    if (is_in_table) {
      for (const char c : text) {
        if (!is_blank(c) || (!text_.empty() && !is_blank(text_.back()))) text_ += is_blank(c) ? ' ' : c;
      }
    } else {
      if (follows_break_ && !skip(text, "\n")) skip(text, "\r\n");
      text_ += text;
    }
    follows_break_ = false;
  }

  void end_line() {
    if (!text_.empty() && text_.back() != '\n') text_ += '\n';
    follows_break_ = true;
  }

  std::string text_;
  bool follows_break_ = false;  // So a line end in the source is the same one.
};

}  // namespace

std::optional<std::string> without_html(std::string_view text) {
  // Parsing is slow, and a long log has markup in some line or other.
  constexpr std::size_t kShortText = 1 << 20;
  const bool may_be_page = text.size() < kShortText || trim(text).starts_with('<') || contains(text, "&lt;0x");
  if (!may_be_page || (!contains(text, ".java") && !contains(text, "RUNNABLE"))) return std::nullopt;
  if (std::ranges::none_of(kSignsOfHtml, [text](std::string_view sign) { return contains(text, sign); })) {
    return std::nullopt;
  }
  const std::optional<HtmlPage> page = HtmlPage::parse(text);
  if (!page) return std::nullopt;
  std::string plain = PageText().of(page->root());
  return without_typography(plain).value_or(std::move(plain));
}

}  // namespace dumpsleuth::threads
