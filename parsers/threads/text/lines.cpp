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

// A terminal's colour: ESC [ 3 6 m.
bool skip_colour(std::string_view& text) { return text.starts_with("\x1b[") && skip_past(text, "m"); }

inline void skip_padding(std::string_view& text) {
  while (!text.empty() && text.front() <= ' ' && (skip_while(text, is_blank) || skip_colour(text))) {
  }
}

// The rest of the line, if its start has the shape of `sample`.
std::optional<std::string_view> after_shape(std::string_view line, std::string_view sample) {
  skip_padding(sample);
  skip_padding(line);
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
    skip_padding(sample);
    skip_padding(line);
  }
  return line;
}

// Indentation in disguise: syslog's escaped tab, the byte-order mark of an appended file, and a terminal's colour.
std::string_view without_indentation(std::string_view line) {
  while (!line.empty() && !is_letter(line.front())) {
    if (!skip(line, "#011") && !skip(line, "\xEF\xBB\xBF") && !skip_colour(line)) break;
    line = trim(line);
  }
  return line;
}

std::string_view without_colour_end(std::string_view line) {
  if (!line.ends_with('m')) return line;
  const std::size_t digits = line.find_last_not_of("0123456789;", line.size() - 2);
  const bool has_code = digits != kNowhere && line.substr(0, digits + 1).ends_with("\x1b[");
  return has_code ? trim(line.substr(0, digits - 1)) : line;
}

}  // namespace

Lines::Lines(std::string_view text) : all_(text) {
  if (!contains(text, "\n")) line_end_ = '\r';
}

bool Lines::advance() {
  if (next_ >= all_.size()) return false;
  start_ = next_;
  ++number_;
  take_line();
  return true;
}

bool Lines::retreat() {
  if (start_ == 0) return false;
  start_ = all_.substr(0, start_ - 1).rfind(line_end_) + 1;
  --number_;
  take_line();
  return true;
}

void Lines::take_line() {
  const std::size_t end = std::min(all_.find(line_end_, start_), all_.size());
  next_ = end + 1;
  raw_ = trim(all_.substr(start_, end - start_));
  text_ = without_prefix(raw_);
}

std::string_view Lines::without_prefix(std::string_view line) const {
  if (!prefix_.empty()) line = after_shape(line, prefix_).value_or(line);
  if (line.empty() || (is_letter(line.front()) && line.back() != 'm')) return line;
  return without_indentation(without_colour_end(line));
}

void Lines::learn_prefix(std::size_t size) {
  text_ = raw_.substr(size);
  Lines ahead = *this;
  if (ahead.advance() && ahead.raw_.empty()) ahead.advance();
  if (after_shape(ahead.raw_, trim(raw_.substr(0, size)))) assume_prefix(size);
}

void Lines::assume_prefix(std::size_t size) {
  text_ = raw_.substr(size);
  prefix_ = trim(raw_.substr(0, size));
  prefix_words_ = 0;
  for (std::size_t i = 1; i < size; ++i) prefix_words_ += is_blank(raw_[i]) && !is_blank(raw_[i - 1]) ? 1 : 0;
}

std::vector<std::string_view> Lines::preceding() const {
  constexpr int kReach = 6;
  std::vector<std::string_view> lines;
  Lines earlier = *this;
  for (int i = 0; i < kReach && earlier.retreat(); ++i) {
    if (!earlier.text().empty()) lines.insert(lines.begin(), earlier.text());
  }
  return lines;
}

}  // namespace dumpsleuth::threads
