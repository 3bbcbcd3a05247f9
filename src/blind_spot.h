#pragma once

#include <string>

#include "parsers/evidence.h"

// A run that could not see must not pass for one that saw nothing wrong.
namespace dumpsleuth {

// Where threads, frames or objects were lost: "jstack.txt is cut short". Empty when the evidence is whole. What a form
// never shows, and other output between a dump's lines, is no loss.
std::string blind_spot_of(const Evidence& evidence);

// Whether a file that holds no dump was meant to: it ends after a dump's banner, or it is named like one and is empty
// or has an attach tool's complaint.
bool is_failed_capture(const InputFile& file);

}  // namespace dumpsleuth
