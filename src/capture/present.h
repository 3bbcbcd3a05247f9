#pragma once

#include "src/capture/series.h"
#include "src/commands/analyze.h"

namespace dumpsleuth::capture {

// Prints what a saved series shows, and returns the exit status. Throws CaptureError when it shows nothing.
int present(const Series& series, AnalyzeOptions options);

}  // namespace dumpsleuth::capture
