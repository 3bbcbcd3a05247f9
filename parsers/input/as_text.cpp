#include <fmt/core.h>
#include <utf8.h>

#include <iterator>
#include <utility>

#include "parsers/error.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth {
namespace {

// The code units of UTF-16 or UTF-32, in either byte order.
template <typename Unit>
struct UnitIterator {
  const char* at;
  bool is_little_endian;

  Unit operator*() const {
    std::uint32_t unit = 0;
    for (std::size_t byte = 0; byte < sizeof(Unit); ++byte) {
      unit = unit << 8U | static_cast<unsigned char>(at[is_little_endian ? sizeof(Unit) - 1 - byte : byte]);
    }
    return static_cast<Unit>(unit);
  }
  UnitIterator operator++(int) { return {std::exchange(at, at + sizeof(Unit)), is_little_endian}; }
  bool operator==(const UnitIterator&) const = default;
};

// Not iconv, which in a static program lacks these encodings.
template <typename Unit>
std::string to_utf8(const InputFile& file) {
  const std::string_view bytes = file.content.view;
  const bool is_little_endian = bytes.front() == '\xff';
  const auto unit_at = [&](std::size_t index) {
    return UnitIterator<Unit>{bytes.data() + index * sizeof(Unit), is_little_endian};
  };
  std::size_t units = bytes.size() / sizeof(Unit);
  if ((*unit_at(units - 1) & ~0x3ffU) == 0xd800) --units;  // A file that was cut short may end in half a character.
  std::string text;
  text.reserve(units);
  try {
    if constexpr (sizeof(Unit) == 2) {
      utf8::utf16to8(unit_at(1), unit_at(units), std::back_inserter(text));
    } else {
      utf8::utf32to8(unit_at(1), unit_at(units), std::back_inserter(text));
    }
  } catch (const utf8::exception&) {
    const std::size_t read = sizeof(Unit) == 2 ? utf8::utf8to16(text).size() : utf8::utf8to32(text).size();
    throw InputError(fmt::format("{}: byte {}", file.name, (1 + read) * sizeof(Unit)),
                     fmt::format("is not valid UTF-{}", 8 * sizeof(Unit)));
  }
  return text;
}

}  // namespace

Bytes as_text(const InputFile& file) {
  using namespace std::string_view_literals;
  const std::string_view bytes = file.content.view;
  if (bytes.starts_with("\xef\xbb\xbf")) return {bytes.substr(3), file.content.owner};
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    return Bytes::copy_of(to_utf8<char32_t>(file));
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return Bytes::copy_of(to_utf8<char16_t>(file));
  return file.content;
}

}  // namespace dumpsleuth
