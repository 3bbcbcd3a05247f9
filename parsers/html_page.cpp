#include "parsers/html_page.h"

#include <gumbo.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory_resource>
#include <string>

#include "parsers/limits.h"

namespace dumpsleuth {
namespace {

// The parser's time grows with the square of the elements that are open.
bool nests_too_deep(std::string_view text) {
  static const RE2 tag(R"(<(/?)([a-zA-Z][a-zA-Z0-9-]*))", RE2::Latin1);
  static const RE2 needs_no_end("(?i)br|hr|wbr|img|input|meta|link|col|p|li|dd|dt|td|th|tr|option");
  std::vector<re2::StringPiece> open;
  re2::StringPiece rest(text.data(), text.size());
  for (re2::StringPiece slash, name; RE2::FindAndConsume(&rest, tag, &slash, &name);) {
    if (slash.empty()) {
      if (!RE2::FullMatch(name, needs_no_end)) open.push_back(name);
    } else if (const auto start = std::find(open.rbegin(), open.rend(), name); start != open.rend()) {
      open.erase(start.base() - 1, open.end());
    }
    if (open.size() > limits::kHtmlDepth) return true;
  }
  return false;
}

// These elements have parsing rules of their own, in which Gumbo 0.10 can fail an assertion. As unknown elements they
// lose nothing that we read. Java's <init> is no element at all.
std::string with_plain_elements(std::string_view text) {
  static const RE2 special(R"((?i)<(/?)(svg|math|template|select|frameset|isindex))", RE2::Latin1);
  static const RE2 method(R"(<((?:cl)?init)>)", RE2::Latin1);
  std::string plain(text);
  RE2::GlobalReplace(&plain, special, R"(<\1x-\2)");
  RE2::GlobalReplace(&plain, method, R"(&lt;\1>)");
  return plain;
}

}  // namespace

std::string_view HtmlNode::name() const {
  return node_->type == GUMBO_NODE_ELEMENT ? gumbo_normalized_tagname(node_->v.element.tag) : "";
}

std::optional<std::string_view> HtmlNode::text() const {
  if (node_->type != GUMBO_NODE_TEXT && node_->type != GUMBO_NODE_WHITESPACE) return std::nullopt;
  return node_->v.text.text;
}

bool HtmlNode::has_class(std::string_view name) const {
  if (node_->type != GUMBO_NODE_ELEMENT) return false;
  const GumboAttribute* attribute = gumbo_get_attribute(&node_->v.element.attributes, "class");
  return attribute != nullptr && attribute->value == name;
}

std::size_t HtmlNode::line() const {
  return std::max(node_->type == GUMBO_NODE_ELEMENT ? node_->v.element.start_pos.line : node_->v.text.start_pos.line,
                  1U);
}

HtmlNode HtmlNode::parent() const { return depth_ == 0 ? *this : HtmlNode(node_->parent, depth_ - 1); }

std::vector<HtmlNode> HtmlNode::children() const {
  std::vector<HtmlNode> nodes;
  if (node_->type != GUMBO_NODE_ELEMENT || depth_ == limits::kHtmlDepth) return nodes;
  const GumboVector& all = node_->v.element.children;
  for (unsigned index = 0; index < all.length; ++index) {
    const auto* child = static_cast<const GumboNode*>(all.data[index]);
    if (child->type != GUMBO_NODE_COMMENT) nodes.push_back({child, depth_ + 1});
  }
  return nodes;
}

std::optional<HtmlPage> HtmlPage::parse(std::string_view text) {
  const std::string plain = with_plain_elements(text);
  if (nests_too_deep(plain)) return std::nullopt;
  // Freed all at once, since the parser's own way recurses as deep as the page nests.
  const auto arena = std::make_shared<std::pmr::monotonic_buffer_resource>();
  GumboOptions options = kGumboDefaultOptions;
  options.userdata = arena.get();
  options.allocator = [](void* memory, std::size_t size) {
    return static_cast<std::pmr::monotonic_buffer_resource*>(memory)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};
  options.max_errors = 0;
  HtmlPage page;
  page.memory_ = arena;
  page.root_ = gumbo_parse_with_options(&options, plain.data(), plain.size())->root;
  return page;
}

}  // namespace dumpsleuth
