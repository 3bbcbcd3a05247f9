#pragma once

namespace dumpsleuth {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFindings = 1;  // Something at or above --fail-on.
inline constexpr int kExitUnusable =
    2;  // A usage error, unusable or incomplete input, or output that could not be written.

}  // namespace dumpsleuth
