#include "parsers/json_document.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "parsers/error.h"
#include "parsers/limits.h"

namespace dumpsleuth {
namespace {

std::string line_at(std::string_view file_name, std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("{}:{}", file_name, std::count(before.begin(), before.end(), '\n') + 1);
}

// The library has no limit of its own, and a level costs it a hundred times the byte that opens it.
void refuse_deep_nesting(std::string_view file_name, std::string_view text) {
  std::ptrdiff_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '\\') ++at;
    if (byte == '"') in_string = !in_string;
    if (in_string) continue;
    if (byte == ']' || byte == '}') --depth;
    if ((byte == '[' || byte == '{') && ++depth > static_cast<std::ptrdiff_t>(limits::kJsonDepth)) {
      throw InputError(line_at(file_name, text, at),
                       fmt::format("JSON nested deeper than the limit of {}", limits::kJsonDepth));
    }
  }
}

}  // namespace

nlohmann::json parse_json_document(std::string_view file_name, std::string_view text) {
  if (text.size() > limits::kJsonDocumentBytes) {
    throw InputError(file_name, fmt::format("larger than the limit of {} MiB", limits::kJsonDocumentBytes >> 20));
  }
  refuse_deep_nesting(file_name, text);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    // The library's own message quotes the input, which may hold a secret.
    throw InputError(
        line_at(file_name, text, error.byte - 1),
        error.byte > text.size() ? "the JSON is cut short" : fmt::format("not valid JSON at byte {}", error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError(file_name, "the JSON has a number that is too large");
  }
}

}  // namespace dumpsleuth
