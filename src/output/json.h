#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace dumpsleuth {

using Json = nlohmann::ordered_json;

// Indented ASCII that ends in a newline, so it is safe on a terminal. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& document);

// The value, or null. The caller includes <nlohmann/json.hpp>.
template <typename T, typename Result = Json>
Result or_null(const std::optional<T>& value) {
  return value ? Result(*value) : Result();
}

}  // namespace dumpsleuth
