#pragma once

#include <functional>
#include <string>
#include <vector>

#include "parsers/input/walk.h"
#include "src/batch/batch.h"

namespace dumpsleuth {

struct TriageSettings {
  int jobs = 1;
  Progress progress;
  // May be empty. Saves an incident's full report and returns its address. Called from any thread.
  std::function<std::string(const Report&, const Evidence&)> save_page;
};

// Sorts files into incidents, by folder and then by JVM, and analyses each. A file that cannot be read is an incident
// with an error.
Batch triage(const Walk& found, const TriageSettings& settings);

}  // namespace dumpsleuth
