#include <algorithm>
#include <array>
#include <span>

#include "parsers/threads/arrival/rewrites.h"
#include "parsers/threads/scan.h"

namespace dumpsleuth::threads {
namespace {

struct Substitution {
  std::string_view from;
  std::string_view to;
};

constexpr std::array<Substitution, 14> kTypography{{
    {"\u00A0", " "},  // No-break space
    {"\u00D7", "x"},  // The multiplication sign, in 0x7f
    {"\u2011", "-"},
    {"\u2013", "-"},
    {"\u2014", "-"},
    {"\u2212", "-"},
    {"\u2022", "-"},  // A list's bullet
    {"\u201C", "\""},
    {"\u201D", "\""},
    {"\u2033", "\""},
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u2026", "..."},
    {"\u200B", ""},  // Zero-width space
}};

constexpr std::array<Substitution, 7> kEscapes{
    {{"\\n", "\n"}, {"\\r", ""}, {"\\t", "\t"}, {"\\\"", "\""}, {"\\/", "/"}, {"\\\\", "\\"}, {"#012", "\n"}}};

std::optional<std::string> substituted(std::string_view text, std::span<const Substitution> table) {
  const auto occurs = [text](const Substitution& entry) { return contains(text, entry.from); };
  if (std::ranges::none_of(table, occurs)) return std::nullopt;
  std::array<bool, 256> can_start{};
  for (const Substitution& entry : table) can_start[static_cast<unsigned char>(entry.from.front())] = true;
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const auto starts_here = [&text](const Substitution& entry) { return skip(text, entry.from); };
    const auto entry =
        can_start[static_cast<unsigned char>(text.front())] ? std::ranges::find_if(table, starts_here) : table.end();
    if (entry != table.end()) {
      plain += entry->to;
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// Copies a string, whose opening quote was read. The model leaves line ends and tabs in it as they are.
void copy_model_string(std::string_view& text, std::string& json) {
  json += '"';
  for (bool is_escaped = false; !text.empty();) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '\n') json += "\\n";
    if (c == '\t') json += "\\t";
    if (c == ' ' || !is_blank(c)) json += c;
    if (c == '"' && !is_escaped) return;
    is_escaped = c == '\\' && !is_escaped;
  }
}

}  // namespace

std::optional<std::string> without_typography(std::string_view text) {
  if (!contains(text, "\xC2") && !contains(text, "\xC3") && !contains(text, "\xE2")) return std::nullopt;
  return substituted(text, kTypography);
}

std::optional<std::string> without_escapes(std::string_view text) {
  if (!contains(text, "\\n\\t") && !contains(text, "\\n ") && !contains(text, "#012")) return std::nullopt;
  return substituted(text, kEscapes);
}

std::optional<std::string> management_model_as_json(std::string_view text) {
  constexpr std::size_t kProbeBytes = 8'192;
  if (!contains(text.substr(0, kProbeBytes), "\"outcome\" => ")) return std::nullopt;
  std::string json;
  while (!text.empty()) {
    if (skip(text, "\"")) {
      copy_model_string(text, json);
    } else if (skip(text, "=>")) {
      json += ':';
    } else if (skip(text, "undefined")) {
      json += "null";
    } else {
      if (text.front() != 'L' || json.empty() || !is_digit(json.back())) json += text.front();
      text.remove_prefix(1);
    }
  }
  return json;
}

}  // namespace dumpsleuth::threads
