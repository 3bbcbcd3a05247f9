#pragma once

#include <memory>
#include <span>

#include "analyzers/judge/judgement.h"
#include "analyzers/memory/trouble/diagnosis.h"

namespace dumpsleuth {

// Adds what is wrong with memory to the findings of a judgement, before them unless one of them is its cause. This is
// no detector of the list, since it takes all the captures at once and not one moment.
std::shared_ptr<const MemoryDiagnosis> judge_memory(const MemoryEvidence& evidence, Judgement& judgement);

}  // namespace dumpsleuth
