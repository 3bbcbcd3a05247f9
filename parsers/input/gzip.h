#pragma once

#include <string_view>

#include "parsers/input/spool.h"
#include "parsers/progress.h"

namespace dumpsleuth {

// Inflates a gzip file into `out`, and returns whether it was whole. Throws InputError when it is corrupt.
bool inflate_gzip(std::string_view packed, Spool& out, const Progress& progress);

}  // namespace dumpsleuth
