#include <algorithm>
#include <map>

#include "parsers/threads/arrival/rewrites.h"
#include "parsers/threads/frame_text.h"
#include "parsers/threads/scan.h"
#include "parsers/threads/text/lines.h"

namespace dumpsleuth::threads {
namespace {

// With more, the words that differ are a counter or a request's id.
constexpr std::size_t kMostSources = 256;

void append_line(const Lines& lines, Rearranged& into) {
  into.text.append(lines.with_prefix()).append("\n");
  into.numbers.push_back(lines.number());
}

// The prefix without its times and counters.
void read_source(std::string_view line, std::size_t prefix_words, std::string& source) {
  source.clear();
  for (std::size_t i = 0; i < prefix_words; ++i) {
    std::string_view word = take_word(line);
    while (word.starts_with("\x1b[") && skip_past(word, "m")) {
    }
    word = before(word, "\x1b");
    const auto* first = std::ranges::find_if(word, [](char c) { return is_digit(c) || is_letter(c); });
    if (first == word.end() || is_digit(*first) || has_clock_time(word)) continue;
    source.append(source.empty() ? "" : " ").append(word);
  }
}

}  // namespace

Rearranged reversed(std::string_view text) {
  Rearranged result;
  Lines lines(text);
  while (lines.advance()) {
  }
  do {
    append_line(lines, result);
  } while (lines.retreat());
  return result;
}

std::vector<Rearranged> split_by_source(std::string_view text, std::size_t prefix_words) {
  std::map<std::string, Rearranged> by_source;
  std::string source;
  for (Lines lines(text); lines.advance() && by_source.size() <= kMostSources;) {
    if (!ends_like_frame(lines.text())) continue;
    read_source(lines.with_prefix(), prefix_words, source);
    by_source.try_emplace(source);
  }
  if (by_source.size() > kMostSources) return {};

  bool has_others = by_source.size() > 1;
  for (Lines lines(text); lines.advance();) {
    read_source(lines.with_prefix(), prefix_words, source);
    const auto found = by_source.find(source);
    if (found != by_source.end()) append_line(lines, found->second);
    has_others = has_others || (found == by_source.end() && !lines.text().empty());
  }
  std::vector<Rearranged> parts;
  for (auto& [name, part] : by_source) {
    part.source = name;
    if (has_others) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace dumpsleuth::threads
