#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace dumpsleuth {

// Told how far a long job has come. May be empty, and may be called from any thread.
using Progress = std::function<void(std::string_view job, std::uint64_t done, std::uint64_t total)>;

}  // namespace dumpsleuth
