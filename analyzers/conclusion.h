#pragma once

#include "analyzers/investigation.h"

namespace dumpsleuth {

// The verdict, findings, threads and resources. Leaves the summaries of the files to the caller.
Report conclude(const Investigation& investigation);

}  // namespace dumpsleuth
