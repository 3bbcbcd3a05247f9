#include "parsers/threads/text/lines.h"

#include <algorithm>

#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

bool is_word_character(char c) { return is_digit(c) || is_letter(c); }

template <typename Predicate>
bool skip_while(std::string_view& text, Predicate matches) {
  std::size_t size = 0;
  while (size < text.size() && matches(text[size])) ++size;
  text.remove_prefix(size);
  return size > 0;
}

// The rest of the line, if its start has the shape of `sample`.
std::optional<std::string_view> after_shape(std::string_view line, std::string_view sample) {
  while (!sample.empty()) {
    if (line.empty()) return std::nullopt;
    if (is_word_character(sample.front())) {
      if (is_digit(sample.front()) != is_digit(line.front()) || !skip_while(line, is_word_character)) {
        return std::nullopt;
      }
      skip_while(sample, is_word_character);
    } else if (line.front() == sample.front()) {
      line.remove_prefix(1);
      sample.remove_prefix(1);
    } else {
      return std::nullopt;
    }
    // Columns are padded to fit, so spaces may come and go.
    skip_while(sample, is_blank);
    skip_while(line, is_blank);
  }
  return line;
}

// Indentation in disguise: syslog's escaped tab, the byte-order mark of an appended file, and a terminal's colour.
std::string_view without_indentation(std::string_view line) {
  while (!line.empty() && !is_letter(line.front())) {
    const bool skipped =
        skip(line, "#011") || skip(line, "\xEF\xBB\xBF") || (line.starts_with("\x1b[") && skip_past(line, "m"));
    if (!skipped) break;
    line = trim(line);
  }
  return line;
}

}  // namespace

Lines::Lines(std::string_view text) : all_(text) {
  if (!contains(text, "\n")) line_end_ = '\r';
}

bool Lines::advance() {
  if (next_ >= all_.size()) return false;
  start_ = next_;
  const std::size_t end = std::min(all_.find(line_end_, start_), all_.size());
  next_ = end + 1;
  ++number_;
  raw_ = trim(all_.substr(start_, end - start_));
  text_ = without_prefix(raw_);
  return true;
}

std::string_view Lines::without_prefix(std::string_view line) const {
  if (!prefix_.empty()) line = after_shape(line, prefix_).value_or(line);
  return without_indentation(line);
}

void Lines::learn_prefix(std::size_t size) {
  const std::string_view prefix = trim(raw_.substr(0, size));
  text_ = raw_.substr(size);
  Lines ahead = *this;
  if (ahead.advance() && ahead.raw_.empty()) ahead.advance();
  if (after_shape(ahead.raw_, prefix)) prefix_ = prefix;
}

std::vector<std::string_view> Lines::preceding() const {
  constexpr int kReach = 6;
  std::vector<std::string_view> lines;
  std::string_view earlier = all_.substr(0, start_);
  for (int i = 0; i < kReach && !earlier.empty(); ++i) {
    earlier.remove_suffix(1);
    const std::size_t start = earlier.rfind(line_end_) + 1;
    const std::string_view line = without_prefix(trim(earlier.substr(start)));
    if (!line.empty()) lines.insert(lines.begin(), line);
    earlier = earlier.substr(0, start);
  }
  return lines;
}

}  // namespace dumpsleuth::threads
