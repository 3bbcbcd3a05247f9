#pragma once

#include <initializer_list>
#include <string_view>

namespace dumpsleuth {

// The word for an enumerator, from a list in the order of the enumeration.
template <typename Enum>
std::string_view word_for(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<std::size_t>(value)];
}

}  // namespace dumpsleuth
