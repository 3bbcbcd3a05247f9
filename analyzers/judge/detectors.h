#pragma once

#include "analyzers/judge/docket.h"

namespace dumpsleuth {

#define DUMPSLEUTH_DETECTOR(name) void name(Docket& docket);
#include "analyzers/judge/detectors.def"
#undef DUMPSLEUTH_DETECTOR

}  // namespace dumpsleuth
