#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Small steps for reading a line. Those that take the text by reference consume what they match.
namespace dumpsleuth::threads {

inline constexpr std::size_t kNowhere = std::string_view::npos;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Control characters count, since a log that was truncated while open is padded with NULs.
inline bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' ' && c != '\x1b'; }

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != kNowhere; }

// "Thread-State" and "threadState" both give "threadstate".
inline std::string lower_letters(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (is_letter(c)) letters += static_cast<char>(c | ' ');
  }
  return letters;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// `start` is not empty. Most tries fail at the first character, which spares them a call. Unless told, GCC stops
// inlining it in a large unit.
[[gnu::always_inline]] inline bool skip(std::string_view& text, std::string_view start) {
  if (text.empty() || text.front() != start.front() || !text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

inline bool skip_past(std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == kNowhere) return false;
  text.remove_prefix(at + mark.size());
  return true;
}

// What follows the first `mark`; empty without one.
inline std::string_view after(std::string_view text, std::string_view mark) {
  return skip_past(text, mark) ? text : std::string_view();
}

// What precedes the first `mark`; everything without one.
inline std::string_view before(std::string_view text, std::string_view mark) { return text.substr(0, text.find(mark)); }

// What precedes and what follows `part`, which is a view into `text`.
inline std::string_view left_of(std::string_view text, std::string_view part) {
  return text.substr(0, part.data() - text.data());
}

inline std::string_view right_of(std::string_view text, std::string_view part) {
  return text.substr(part.data() - text.data() + part.size());
}

inline std::string_view take_word(std::string_view& text) {
  text = trim(text);
  std::size_t size = 0;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

inline std::string_view first_word(std::string_view text) { return take_word(text); }

template <typename Integer>
std::optional<Integer> take_integer(std::string_view& text, int base = 10) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

// The next three read the number that the text starts with.
inline std::optional<std::int64_t> integer_at(std::string_view text) { return take_integer<std::int64_t>(text); }

inline std::optional<std::uint64_t> hex_at(std::string_view text) {
  skip(text, "0x");
  return take_integer<std::uint64_t>(text, 16);
}

// Hexadecimal after "0x", otherwise decimal.
inline std::optional<std::int64_t> number_at(std::string_view text) {
  return skip(text, "0x") ? take_integer<std::int64_t>(text, 16) : integer_at(text);
}

// HotSpot prints fractions in the process's locale, so the mark may be a comma.
inline std::optional<double> decimal_at(std::string_view text) {
  const auto whole = take_integer<std::uint64_t>(text);
  if (!whole) return std::nullopt;
  if (!skip(text, ".") && !skip(text, ",")) return static_cast<double>(*whole);
  constexpr std::size_t kDigits = 9;
  double fraction = 0;
  double scale = 1;
  for (const char digit : text.substr(0, kDigits)) {
    if (!is_digit(digit)) break;
    fraction = fraction * 10 + (digit - '0');
    scale *= 10;
  }
  return static_cast<double>(*whole) + fraction / scale;
}

// Whether it has a time of day, "09:14:07".
inline bool has_clock_time(std::string_view text) {
  for (std::size_t at = text.find(':', 1); at != kNowhere && at + 4 < text.size(); at = text.find(':', at + 1)) {
    if (is_digit(text[at - 1]) && is_digit(text[at + 1]) && text[at + 3] == ':' && is_digit(text[at + 4])) return true;
  }
  return false;
}

// From the first quote to the last, so that a name may contain quotes. Leaves what follows.
inline std::optional<std::string_view> take_quoted(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  const std::size_t close = text.rfind('"');
  if (close == 0) return std::nullopt;
  const std::string_view name = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  return name;
}

}  // namespace dumpsleuth::threads
