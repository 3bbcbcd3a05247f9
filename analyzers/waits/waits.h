#pragma once

#include "analyzers/waits/investigation.h"

namespace dumpsleuth {

#define DUMPSLEUTH_WAIT(name) void name(Investigation& investigation);
#include "analyzers/waits/waits.def"
#undef DUMPSLEUTH_WAIT

}  // namespace dumpsleuth
