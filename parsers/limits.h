#pragma once

#include <cstddef>
#include <cstdint>

// Input beyond one of these is refused. docs/limits.md lists them for users.
namespace dumpsleuth::limits {

// Any input

// Thread dumps

// hprof
inline constexpr std::size_t kClassDepth = 1'000;

// JSON
inline constexpr std::size_t kJsonDepth = 64;

// MAT exports

}  // namespace dumpsleuth::limits
