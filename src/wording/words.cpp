#include "src/wording/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

bool is_numeric(char character) { return (character >= '0' && character <= '9') || character == '*'; }

// Takes the leading number, which in a pattern may be "*", or the run of other characters off `text`.
std::string_view take_name_part(std::string_view& text) {
  const auto is_like_first = [&](char character) { return is_numeric(character) == is_numeric(text.front()); };
  const std::string_view part(text.begin(), std::find_if_not(text.begin(), text.end(), is_like_first));
  text.remove_prefix(part.size());
  return part;
}

// Whether the name has nothing to add to the pattern.
bool fits(std::string_view pattern, std::string_view name) {
  for (const char wanted : pattern) {
    if (name.empty() || (wanted == '*' ? !is_numeric(name.front()) : wanted != name.front())) return false;
    if (wanted == '*') {
      take_name_part(name);
    } else {
      name.remove_prefix(1);
    }
  }
  return name.empty();
}

// Both differ only in their numbers; those that differ become "*".
std::string common_pattern(std::string_view pattern, std::string_view name) {
  std::string common;
  while (!pattern.empty() && !name.empty()) {
    const std::string_view part = take_name_part(pattern);
    common += part == take_name_part(name) ? part : "*";
  }
  return common;
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) return fmt::format("{} {}", with_commas(count), plural);
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string joined(std::span<const std::string> items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::string listed(std::span<const std::string> items) {
  if (items.size() < 2) return joined(items, "");
  return joined(items.first(items.size() - 1), ", ") + " and " + items.back();
}

std::string span_of_time(std::int64_t milliseconds) {
  const std::int64_t seconds = milliseconds / 1000;
  if (seconds < 2) return fmt::format("{} ms", milliseconds);
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 7200) return fmt::format("{} min", seconds / 60);
  return seconds < 172'800 ? fmt::format("{} h", seconds / 3600) : fmt::format("{} days", seconds / 86'400);
}

std::string verb(std::size_t count, std::string_view plural_form) {
  if (count != 1) return std::string(plural_form);
  if (plural_form == "are") return "is";
  return plural_form == "have" ? "has" : std::string(plural_form) + "s";
}

std::string with_article(std::string_view class_name) {
  return (class_name.find_first_of("AEIOU") == 0 ? "an " : "a ") + std::string(class_name);
}

std::string names_in_short(std::span<const std::string_view> names) {
  struct Namesakes {
    std::string pattern;
    std::size_t size = 0;
  };
  std::vector<Namesakes> families;
  std::unordered_map<std::string, std::size_t> by_shape;
  std::size_t latest = 0;
  for (const std::string_view name : names) {
    if (!families.empty() && fits(families[latest].pattern, name)) {
      ++families[latest].size;
      continue;
    }
    const auto [entry, is_new] = by_shape.try_emplace(without_numbers(name), families.size());
    if (is_new) families.push_back({std::string(name)});
    Namesakes& family = families[latest = entry->second];
    family.pattern = common_pattern(family.pattern, name);
    ++family.size;
  }
  if (families.empty()) return {};
  std::stable_sort(families.begin(), families.end(),
                   [](const Namesakes& a, const Namesakes& b) { return a.size > b.size; });
  for (Namesakes& family : families) {
    if (family.pattern.empty()) family.pattern = "(unnamed)";
  }
  if (families.size() == 1) return families[0].pattern;
  const std::string rest =
      families.size() == 2 ? families[1].pattern : counted(names.size() - families[0].size, "other");
  return families[0].pattern + " and " + rest;
}

}  // namespace dumpsleuth
