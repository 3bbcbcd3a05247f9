#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "src/output/terminal.h"

namespace dumpsleuth {

// A page that needs no other file and may load none. `body` is HTML.
std::string html_page(std::string_view title, std::string_view body);

// <tag>text</tag>, with the text escaped; nothing when the text is empty.
std::string element(std::string_view tag, std::string_view text, std::string_view css_class = {});

// The table with its cells escaped. `last_cell` adds a column: the HTML for the row of that number.
std::string html_table(const Table& table, const std::function<std::string(std::size_t)>& last_cell = {});

// A box that hides the page's <details class="searchable"> elements that lack its words.
std::string search_box(std::string_view placeholder);

}  // namespace dumpsleuth
