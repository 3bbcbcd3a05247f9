#include "parsers/long_text_hash.h"

#include <isa-l/crc64.h>

namespace dumpsleuth {

std::size_t LongTextHash::operator()(std::string_view text) const {
  return crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(text.data()), text.size());
}

}  // namespace dumpsleuth
