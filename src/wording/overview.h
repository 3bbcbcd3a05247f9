#pragma once

#include "analyzers/analyze.h"
#include "src/wording/report.h"

// What a report says beside its findings.
namespace dumpsleuth {

std::string summary_without_findings(const Analysis& analysis);

// Sentences on the servers whose every worker is caught in the findings.
std::vector<std::string> symptoms_of(const Analysis& analysis);

// What was lost, unread or left out.
std::vector<std::string> notes_on(const Evidence& evidence, const Analysis& analysis);

}  // namespace dumpsleuth
