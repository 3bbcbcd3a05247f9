#pragma once

#include <string>

#include "parsers/process/process_sample.h"

namespace dumpsleuth::capture {

// What two samples show of why a JVM did not answer between them, as inert lines. Empty when they show nothing.
std::string explain_silence(const ProcessSample& before, const ProcessSample& after);

}  // namespace dumpsleuth::capture
