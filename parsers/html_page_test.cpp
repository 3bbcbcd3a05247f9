#include "parsers/html_page.h"

#include <array>
#include <random>

#include "testing/catch.h"

namespace dumpsleuth {
namespace {

std::string all_text_of(const HtmlNode& node) {
  std::string text(node.text().value_or(""));
  for (const HtmlNode& child : node.children()) text += all_text_of(child);
  return text;
}

std::string repeated_markup(std::string_view markup, int times) {
  std::string text;
  for (int time = 0; time < times; ++time) text += markup;
  return text;
}

TEST_CASE("a page's text has its entities resolved, and Java's constructors kept") {
  const auto page = HtmlPage::parse("<pre>&quot;é&#34; <svg><path/></svg><!-- no -->a.B.<init>(B.java)</pre>");
  CHECK(all_text_of(page->root()) == "\"é\" a.B.<init>(B.java)");
}

TEST_CASE("a page that nests too deep is refused, and one that leaves out optional end tags is not") {
  CHECK_FALSE(HtmlPage::parse(repeated_markup("<div></x>", 600)));
  CHECK(HtmlPage::parse(repeated_markup("<p>a<br>", 600) + "<table>" + repeated_markup("<tr><td><b>a</b>", 600)));
}

TEST_CASE("no soup of tags stops the parser or loses the text before it") {
  constexpr std::array kTags = {"table", "td",   "tr",       "select", "svg",   "math",     "mi", "template", "a",
                                "b",     "html", "frameset", "form",   "title", "colgroup", "p",  "caption",  "nobr"};
  std::mt19937 random(1);
  for (int round = 0; round < 2'000; ++round) {
    std::string soup = "first";
    for (int tag = 0; tag < 12; ++tag) {
      soup.append(random() % 3 == 0 ? "</" : "<").append(kTags[random() % kTags.size()]).append(">");
      if (random() % 4 == 0) soup += "<![CDATA[x]]>x";
    }
    if (!all_text_of(HtmlPage::parse(soup)->root()).starts_with("first")) FAIL(soup);
  }
  SUCCEED();
}

}  // namespace
}  // namespace dumpsleuth
