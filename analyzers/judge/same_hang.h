#pragma once

#include "analyzers/judge/judgement.h"

namespace dumpsleuth {

// A hang must have one fingerprint whichever files were captured. So each finding takes that of the finding which its
// thread dump alone gives for the same threads, and keeps its own as an alias.
void name_as_one_dump_would(Judgement& judgement);

}  // namespace dumpsleuth
