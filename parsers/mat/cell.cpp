#include "parsers/mat/cell.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "parsers/hprof/java_text.h"

namespace dumpsleuth::mat {
namespace {

using threads::is_digit;
using threads::kNowhere;
using threads::skip;
using threads::take_integer;

std::string_view take_last_word(std::string_view& text) {
  const std::size_t start = text.rfind(' ') + 1;
  const std::string_view word = text.substr(start);
  text = trim(text.substr(0, start));
  return word;
}

bool take_group_mark(std::string_view& text) {
  constexpr std::array<std::string_view, 9> kMarks = {",", ".", "'", " ", "\u00a0", "\u202f", "\u2019", "\xa0", "\x92"};
  return std::any_of(kMarks.begin(), kMarks.end(), [&](std::string_view mark) { return skip(text, mark); });
}

std::optional<char16_t> take_escape(std::string_view& text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  std::string_view digits = text.substr(2, 4);
  const auto unit = take_integer<std::uint16_t>(digits, 16);
  if (!unit || !digits.empty()) return std::nullopt;
  text.remove_prefix(6);
  return *unit;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string word_of(std::string_view name) {
  std::string word;
  for (const unsigned char c : name) {
    if (std::isalpha(c) != 0) word += static_cast<char>(std::tolower(c));
  }
  return word;
}

bool is_java_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
  });
}

std::optional<ObjectLabel> parse_object(std::string_view cell) {
  ObjectLabel label;
  const std::size_t mark = std::min(cell.find(" @ 0x"), cell.find(" [id=0x"));
  std::string_view rest = mark == kNowhere ? cell : cell.substr(cell.find("0x", mark));
  if (!skip(rest, "0x") && !skip(rest, "0X")) return std::nullopt;
  const auto address = take_integer<ObjectId>(rest, 16);
  if (!address || *address >= kFirstMadeUpId) return std::nullopt;
  label.address = *address;
  if (mark == kNowhere) return rest.empty() ? std::optional(label) : std::nullopt;

  if (cell[mark + 1] == '[') {  // A Class object has more attributes than its id.
    if (rest.find(']') == kNowhere) return std::nullopt;
    label.is_class = rest.starts_with(';');
    rest.remove_prefix(rest.find(']') + 1);
  }
  label.after = trim(rest);
  label.before = cell.substr(0, mark);
  label.class_name = take_last_word(label.before);
  if (label.before == "class" || label.before.ends_with(" class")) {
    take_last_word(label.before);
    label.is_class = true;
  }
  return label;
}

std::optional<std::int64_t> parse_integer(std::string_view cell) {
  if (const std::string word = word_of(cell); word.size() == cell.size() && (word == "true" || word == "false")) {
    return word == "true" ? 1 : 0;
  }
  if (cell.ends_with(".0") || cell.ends_with(",0")) cell.remove_suffix(2);  // From a spreadsheet.
  std::string digits = skip(cell, "-") || skip(cell, "\u2212") ? "-" : "";
  bool is_grouped = false;
  std::size_t group = 0;
  while (!cell.empty()) {
    if (is_digit(cell[0])) {
      digits += cell[0];
      cell.remove_prefix(1);
      ++group;
    } else if (group >= (is_grouped ? 2 : 1) && group <= 3 && take_group_mark(cell)) {
      is_grouped = true;
      group = 0;
    } else {
      return std::nullopt;
    }
  }
  std::string_view plain = digits;
  return is_grouped && group != 3 ? std::nullopt : take_integer<std::int64_t>(plain);
}

std::optional<std::vector<ListItem>> parse_list(std::string_view cell) {
  if (!cell.starts_with('[') || !cell.ends_with(']')) return std::nullopt;
  cell = cell.substr(1, cell.size() - 2);
  std::vector<ListItem> items;
  while (!cell.empty()) {
    const std::string_view item = cell.substr(0, cell.find(", "));
    cell.remove_prefix(std::min(item.size() + 2, cell.size()));
    const std::size_t key_end = item.find("]=");
    const auto value = parse_object(key_end == kNowhere ? item : item.substr(key_end + 2));
    if (value)
      items.push_back({key_end == kNowhere ? std::nullopt : parse_object(item.substr(0, key_end + 1)), *value});
  }
  return items;
}

std::optional<Frame> parse_frame(std::string_view cell) {
  if (!skip(cell, "at ")) return std::nullopt;
  const std::string_view call = cell.substr(0, cell.find('('));
  const std::size_t dot = call.rfind('.');
  if (dot == kNowhere || call.size() == cell.size()) return std::nullopt;
  Frame frame{.class_name = call.substr(0, dot), .method = call.substr(dot + 1)};

  std::string_view place = cell.substr(std::min(cell.find(" ("), cell.size()));
  if (!skip(place, " (")) return frame;
  const std::string_view file = place.substr(0, place.find_first_of(":()"));
  if (file != "Native Method" && file != "Unknown Source") frame.file = file;
  if (place.find("Native Method") != kNowhere) frame.line = Frame::kNative;
  place.remove_prefix(file.size());
  if (skip(place, ":")) frame.line = take_integer<int>(place).value_or(Frame::kUnknownLine);
  return frame;
}

std::string unescape(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    std::u16string units;
    while (const auto unit = take_escape(cell)) units += *unit;
    if (!units.empty()) {
      text += hprof::from_utf16({reinterpret_cast<const char*>(units.data()), units.size() * 2}, std::endian::native);
    } else {
      text += cell[0];
      cell.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace dumpsleuth::mat
