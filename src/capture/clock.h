#pragma once

#include <chrono>

namespace dumpsleuth::capture {

using Seconds = std::chrono::duration<double>;
using Moment = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

inline Moment now() { return std::chrono::steady_clock::now(); }

}  // namespace dumpsleuth::capture
