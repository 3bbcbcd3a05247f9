#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

struct GumboInternalNode;

namespace dumpsleuth {

// An element or a run of text. It must not outlive its page.
class HtmlNode {
 public:
  // In lower case. Empty for text, and for an element that HTML does not define.
  std::string_view name() const;
  // With entities resolved; nothing for an element.
  std::optional<std::string_view> text() const;
  bool has_class(std::string_view name) const;
  std::size_t line() const;
  HtmlNode parent() const;
  // None below limits::kHtmlDepth, so recursion is safe.
  std::vector<HtmlNode> children() const;

 private:
  friend class HtmlPage;
  HtmlNode(const GumboInternalNode* node, std::size_t depth) : node_(node), depth_(depth) {}

  const GumboInternalNode* node_;
  std::size_t depth_;
};

class HtmlPage {
 public:
  // Any UTF-8 text is read as a browser would. Nothing when more than limits::kHtmlDepth elements are open at once.
  static std::optional<HtmlPage> parse(std::string_view text);

  HtmlNode root() const { return {root_, 0}; }

 private:
  std::shared_ptr<void> memory_;
  const GumboInternalNode* root_ = nullptr;
};

}  // namespace dumpsleuth
