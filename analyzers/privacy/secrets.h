#pragma once

#include <string>
#include <string_view>

// The one place that knows what a secret looks like. All text from a dump passes through here before any writer.
namespace dumpsleuth {

inline constexpr std::string_view kMask = "***";

// The text with passwords and tokens masked: in URLs, connection strings and name=value pairs. Idempotent.
std::string without_secrets(std::string_view text);

// The same, and also without e-mail addresses, card numbers and what looks like a session id. For threads' names.
std::string without_personal_data(std::string_view text);

// Whether a field, property or key of this name holds a secret.
bool names_a_secret(std::string_view name);

}  // namespace dumpsleuth
