#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace dumpsleuth {

// Throws InputError, with the position, for text that is not JSON or passes the limits on size and depth.
nlohmann::json parse_json_document(std::string_view file_name, std::string_view text);

}  // namespace dumpsleuth
