#include "src/output/html.h"

#include <fmt/core.h>

#include "generated/page_assets.h"
#include "src/output/escape.h"

namespace dumpsleuth {

std::string html_page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<main>
{}<footer>Written by dumpsleuth {}</footer>
</main>
<script>
{}</script>
</body>
</html>
)",
                     markup_escaped(title), kPageStyle, body, DUMPSLEUTH_VERSION, kPageScript);
}

std::string element(std::string_view tag, std::string_view text, std::string_view css_class) {
  if (text.empty()) return {};
  const std::string attribute = css_class.empty() ? "" : fmt::format(R"( class="{}")", css_class);
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, markup_escaped(text));
}

std::string html_table(const Table& table, const std::function<std::string(std::size_t)>& last_cell) {
  const auto cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, table.columns[column].is_number ? R"( class="number")" : "",
                       markup_escaped(text));
  };
  std::string out = R"(<div class="scrolls"><table><thead><tr>)";
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    out += cell("th", column, table.columns[column].heading);
  }
  out += last_cell ? "<th></th></tr></thead>\n" : "</tr></thead>\n";
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    out += "<tr>";
    for (std::size_t column = 0; column < table.rows[row].size(); ++column) {
      out += cell("td", column, table.rows[row][column]);
    }
    out += last_cell ? fmt::format("<td>{}</td></tr>\n", last_cell(row)) : "</tr>\n";
  }
  return out + "</table></div>\n";
}

std::string search_box(std::string_view placeholder) {
  return fmt::format(R"(<p class="search"><input id="search" type="search" placeholder="{0}" aria-label="{0}"> )"
                     R"(<output id="matches"></output></p>)",
                     placeholder);
}

}  // namespace dumpsleuth
