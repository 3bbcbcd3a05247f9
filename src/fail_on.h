#pragma once

#include "analyzers/model/report.h"

namespace dumpsleuth {

// The least severity that makes a run exit with kExitFindings.
enum class FailOn : std::uint8_t { Error, Warning, Never };

constexpr bool fails(FailOn threshold, Severity severity) {
  return threshold == FailOn::Warning || (threshold == FailOn::Error && severity == Severity::Error);
}

}  // namespace dumpsleuth
