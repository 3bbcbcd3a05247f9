#pragma once

#include "parsers/process/process_sample.h"
#include "src/capture/process.h"

namespace dumpsleuth::capture {

// What the system shows of the process now. `previous` may be null; with it, threads get their share of a core.
ProcessSample sample_process(const Process& process, const ProcessSample* previous);

}  // namespace dumpsleuth::capture
