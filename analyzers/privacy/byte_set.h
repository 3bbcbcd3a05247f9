#pragma once

#include <array>
#include <string_view>

namespace dumpsleuth {

// Every name of every thread is searched, and find_first_of makes a library call for each byte.
class ByteSet {
 public:
  consteval ByteSet(const char* bytes) {
    for (const unsigned char byte : std::string_view(bytes)) members_[byte] = true;
  }

  bool has(unsigned char byte) const { return members_[byte]; }

  // The offset of the first member, or of the first other byte, from `at` on. The text's size when there is none.
  std::size_t find(std::string_view text, std::size_t at = 0) const {
    while (at < text.size() && !has(text[at])) ++at;
    return at;
  }
  std::size_t skip(std::string_view text, std::size_t at = 0) const {
    while (at < text.size() && has(text[at])) ++at;
    return at;
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr ByteSet kDecimalDigits = "0123456789";
inline constexpr ByteSet kHexadecimalDigits = "0123456789abcdefABCDEF";

}  // namespace dumpsleuth
