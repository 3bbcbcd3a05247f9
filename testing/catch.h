#pragma once

// Debian 12 has Catch2 2; newer systems have 3.
#if DUMPSLEUTH_CATCH_MAJOR >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
// NOLINTNEXTLINE(readability-identifier-naming): Catch2 3's name for this matcher.
inline auto ContainsSubstring(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif

#include <string>
#include <string_view>

namespace dumpsleuth::testing {

// The path of a file under testdata/.
inline std::string testdata(std::string_view relative) {
  return std::string(DUMPSLEUTH_SOURCE_DIR "/testdata/").append(relative);
}

}  // namespace dumpsleuth::testing
