#include "src/output/json.h"

#include <nlohmann/json.hpp>

namespace dumpsleuth {

std::string json_text(const Json& document) {
  std::string text = document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  text += '\n';
  return text;
}

}  // namespace dumpsleuth
