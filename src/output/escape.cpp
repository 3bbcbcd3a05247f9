#include "src/output/escape.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <utility>

namespace dumpsleuth {
namespace {

// Controls, line separators, marks of direction, zero-width spaces, and what XML forbids.
bool is_hidden(std::uint32_t value) {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 9> kRanges{{{0, 0x1F},
                                                                            {0x7F, 0x9F},
                                                                            {0x61C, 0x61C},
                                                                            {0x200B, 0x200B},
                                                                            {0x200E, 0x200F},
                                                                            {0x2028, 0x202E},
                                                                            {0x2060, 0x2069},
                                                                            {0xFEFF, 0xFEFF},
                                                                            {0xFFFE, 0xFFFF}}};
  return std::any_of(kRanges.begin(), kRanges.end(),
                     [&](const auto& range) { return value >= range.first && value <= range.second; });
}

std::string spelt_out(std::uint32_t value) {
  if (value == '\n') return "\\n";
  if (value == '\r') return "\\r";
  if (value == '\t') return "\\t";
  return value < 0x80 ? fmt::format("\\x{:02x}", value) : fmt::format("\\u{:04x}", value);
}

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Whether the character at `at` could start a bare link, a mention, a reference to an issue or an emoji. Hosts find
// these after reading backslashes and entities, so only an element in between stops them.
bool starts_autolink(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1);
  if (rest.empty()) return false;
  switch (text[at]) {
    case '@':
    case '#':
      return is_alphanumeric(rest.front());
    case '.':
      return text.substr(0, at).ends_with("www");
    case ':': {
      const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-");
      const bool is_emoji =
          end != 0 && end != std::string_view::npos && rest[end] == ':' && (at == 0 || !is_alphanumeric(text[at - 1]));
      return is_emoji || rest.starts_with("//");
    }
    default:
      return false;
  }
}

// Whether the character at `at` would make a list or a rule of a line that starts with this text.
bool starts_block(std::string_view text, std::size_t at) {
  if (at == text.find_first_not_of(' ')) return is_one_of(text[at], "#+-=");
  return is_one_of(text[at], ".)") && at == text.find_first_not_of(" 0123456789") &&
         (at + 1 == text.size() || text[at + 1] == ' ');
}

}  // namespace

std::string inert(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string out;
  for (auto at = text.begin(); at != text.end();) {
    const auto invalid = utf8::find_invalid(at, text.end());
    while (at != invalid) {
      const auto start = at;
      const std::uint32_t value = utf8::next(at, invalid);
      out += is_hidden(value) ? spelt_out(value) : std::string(start, at);
    }
    if (at != text.end()) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
  }
  return out;
}

std::string shell_quoted(std::string_view text) {
  const auto is_safe = [](char c) { return is_alphanumeric(c) || is_one_of(c, "_-+./:,@%"); };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_safe)) return std::string(text);

  // Only $'...' can name a character without containing it.
  const bool has_hidden = inert(text) != text;
  std::string out = has_hidden ? "$'" : "'";
  for (const unsigned char c : text) {
    if (has_hidden && (c < ' ' || c > '~' || c == '\'' || c == '\\')) {
      out += fmt::format("\\x{:02x}", c);
    } else if (c == '\'') {
      out += "'\\''";
    } else {
      out += static_cast<char>(c);
    }
  }
  return out + "'";
}

std::string markup_escaped(std::string_view text) {
  std::string out;
  for (const char c : inert(text)) {
    if (is_one_of(c, "&<>\"'")) {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out;
}

std::string markdown_escaped(std::string_view text) {
  const std::string line = inert(text);
  std::string out;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '<') {
      out += "&lt;";
      continue;
    }
    if (is_one_of(line[at], "\\`*_[]>|&~$") || starts_block(line, at)) out += '\\';
    out += line[at];
    if (starts_autolink(line, at)) out += "<!---->";
  }
  return out;
}

}  // namespace dumpsleuth
