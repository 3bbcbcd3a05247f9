#include "fuzz/mutations.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace dumpsleuth::fuzz {
namespace {

using namespace std::string_view_literals;

constexpr std::array kExtremeNumbers{"0"sv,
                                     "1"sv,
                                     "-1"sv,
                                     "2"sv,
                                     "1000000"sv,
                                     "2147483647"sv,
                                     "-2147483648"sv,
                                     "4294967296"sv,
                                     "9223372036854775807"sv,
                                     "-9223372036854775808"sv,
                                     "18446744073709551615"sv,
                                     "1e308"sv};
constexpr std::array kOddValues{"null"sv, R"("")"sv, R"("\u001b[2J<&")"sv, "[]"sv, "{}"sv, "0"sv};
constexpr std::array kExtremeBytes{"\0\0\0\0\0\0\0\0"sv, "\x7f\xff\xff\xff\xff\xff\xff\xff"sv, "\x80\0\0\0\0\0\0\0"sv,
                                   "\xff\xff\xff\xff\xff\xff\xff\xff"sv};

enum class WordKind : std::uint8_t { Address, Number, Name };

struct Word {
  std::size_t start;
  std::size_t size;
};

template <typename List>
auto any_of(const List& list, std::minstd_rand& random) {
  return list[random() % list.size()];
}

WordKind kind_of(std::string_view word) {
  if (word.starts_with("0x")) return WordKind::Address;
  return word.find_first_not_of("-0123456789") == std::string_view::npos ? WordKind::Number : WordKind::Name;
}

// The first word of that kind after a random place; empty if there is none.
Word some_word(std::string_view text, WordKind kind, std::minstd_rand& random) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || "_$.-"sv.find(c) != std::string::npos; };
  const char* end = std::find_if_not(text.begin() + random() % text.size(), text.end(), is_in_word);
  for (;;) {
    const char* start = std::find_if(end, text.end(), is_in_word);
    end = std::find_if_not(start, text.end(), is_in_word);
    const std::string_view word(start, end);
    if (word.empty() || kind_of(word) == kind) return {static_cast<std::size_t>(start - text.data()), word.size()};
  }
}

Word some_line(std::string_view text, std::minstd_rand& random) {
  const std::size_t start = text.rfind('\n', random() % text.size()) + 1;
  return {start, text.substr(start).find('\n') + 1};
}

void swap_word(std::string& text, WordKind kind, std::minstd_rand& random) {
  const Word target = some_word(text, kind, random);
  const Word source = some_word(text, kind, random);
  if (target.size > 0 && source.size > 0)
    text.replace(target.start, target.size, text.substr(source.start, source.size));
}

void replace_quoted(std::string& text, std::minstd_rand& random) {
  const Word word = some_word(text, random() % 2 == 0 ? WordKind::Address : WordKind::Name, random);
  if (word.start == 0 || text[word.start - 1] != '"' || text.substr(word.start + word.size, 2) == "\":") return;
  const std::size_t quote = text.find('"', word.start);
  if (quote != std::string::npos) text.replace(word.start - 1, quote + 2 - word.start, any_of(kOddValues, random));
}

}  // namespace

void mutate_text(std::string& text, std::minstd_rand& random) {
  if (text.empty()) return;
  const Word line = some_line(text, random);
  const Word number = some_word(text, WordKind::Number, random);
  switch (random() % 10) {
    case 0:
      text.erase(line.start, line.size);
      return;
    case 1:
      text.insert(some_line(text, random).start, text.substr(line.start, line.size));
      return;
    case 2:
      return swap_word(text, WordKind::Name, random);
    case 3:
      return swap_word(text, WordKind::Number, random);
    case 4:
      return replace_quoted(text, random);
    case 5:
    case 6:
      if (number.size > 0) text.replace(number.start, number.size, any_of(kExtremeNumbers, random));
      return;
    default:
      return swap_word(text, WordKind::Address, random);
  }
}

void mutate_binary(std::string& bytes, std::minstd_rand& random) {
  constexpr std::size_t kContext = 4;
  constexpr std::size_t kWidest = 8;
  if (bytes.size() <= kContext + kWidest) return;
  const std::size_t places = bytes.size() - kContext - kWidest;
  const std::size_t context = random() % places;
  if (random() % 4 == 0) {
    const std::size_t width = random() % 2 == 0 ? kWidest : kWidest / 2;
    bytes.replace(context, width, any_of(kExtremeBytes, random).substr(0, width));
    return;
  }
  const std::size_t other = bytes.find(bytes.substr(context, kContext), random() % places);
  if (other < places) bytes.replace(context + kContext, kContext, bytes.substr(other + kContext, kContext));
}

}  // namespace dumpsleuth::fuzz
