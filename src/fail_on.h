#pragma once

#include "analyzers/model/verdict.h"

namespace dumpsleuth {

// The least severity that makes a run exit with kExitFindings.
enum class FailOn : std::uint8_t { Error, Warning, Never };

constexpr bool fails(FailOn threshold, Severity severity) {
  return threshold == FailOn::Warning || (threshold == FailOn::Error && severity == Severity::Error);
}

// People ask for --fail-on never so that the job goes on to publish its failures, so reports still show them.
constexpr FailOn reported(FailOn threshold) { return threshold == FailOn::Never ? FailOn::Error : threshold; }

}  // namespace dumpsleuth
