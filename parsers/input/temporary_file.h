#pragma once

#include <string>

namespace dumpsleuth {

// $TMPDIR, or else /var/tmp or /tmp.
std::string temporary_folder();

// A file in that folder that has no name, so that it vanishes however the process ends. Negative on failure.
int open_nameless_file();

}  // namespace dumpsleuth
