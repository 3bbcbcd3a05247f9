#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Undoes what happens to a dump on its way to us. Each gives nothing when the text shows no sign of it.
namespace dumpsleuth::threads {

// The text of a web page, or of a text with HTML's entities.
std::optional<std::string> without_html(std::string_view text);

// With the plain quotes, dashes and spaces that an editor or a blog has made typographic.
std::optional<std::string> without_typography(std::string_view text);

// With the line ends that a logger has written as "\n" or "#012".
std::optional<std::string> without_escapes(std::string_view text);

// What WildFly's command line prints ("key" => 1L), as JSON.
std::optional<std::string> management_model_as_json(std::string_view text);

// Some of a text's lines, in another order.
struct Rearranged {
  std::string text;
  std::vector<std::uint32_t> numbers;  // That each line had.
  std::string source;
};

// For a log viewer that shows the newest line first.
Rearranged reversed(std::string_view text);

// The lines of each process that prints stacks, in a log whose prefix has so many words and names the process. Nothing
// when it has only one.
std::vector<Rearranged> split_by_source(std::string_view text, std::size_t prefix_words);

}  // namespace dumpsleuth::threads
