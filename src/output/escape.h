#pragma once

#include <string>
#include <string_view>

// Keeps text from a dump text, wherever it is printed.
namespace dumpsleuth {

// One line of valid UTF-8 that a terminal only displays. Control characters, invisible and reordering characters and
// bytes that are not UTF-8 are spelt out: \n, \x1b, \u202e. Each function below includes this step.
std::string inert(std::string_view text);

// One word of a shell command; unchanged when it needs no quotes.
std::string shell_quoted(std::string_view text);

// Content or a quoted attribute of HTML, SVG or XML.
std::string markup_escaped(std::string_view text);

// Inline Markdown, also inside a table. Forms no link, mention, emoji or formula on GitHub or GitLab.
std::string markdown_escaped(std::string_view text);

}  // namespace dumpsleuth
