#pragma once

#include "analyzers/catalogue/library.h"

namespace dumpsleuth {

#define DUMPSLEUTH_LIBRARY(name) extern const Library name;
#include "analyzers/catalogue/libraries.def"
#undef DUMPSLEUTH_LIBRARY

}  // namespace dumpsleuth
