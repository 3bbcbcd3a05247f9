#pragma once

#include "parsers/progress.h"

namespace dumpsleuth {

// Draws a bar on standard error once the work has taken a moment; empty when that is no terminal. The bar is erased
// when its job is done or the last copy is destroyed, so pass it as a temporary: `open_evidence(paths,
// progress_bar())`.
Progress progress_bar();

}  // namespace dumpsleuth
