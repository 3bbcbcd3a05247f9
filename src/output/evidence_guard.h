#pragma once

#include <string>
#include <string_view>

namespace dumpsleuth {

inline constexpr std::string_view kHeapSummary = "a heap.json";

// What the regular file holds that could not be captured again, such as "a thread dump". Empty for any other text,
// and so for every report.
std::string_view evidence_in(const std::string& path);

}  // namespace dumpsleuth
