#pragma once

#include <string>
#include <vector>

namespace dumpsleuth {

// The files at or under the paths, sorted and each once. A folder that cannot be listed stands for itself, so that it
// is reported like an unreadable file. Throws InputError for a path that does not exist.
std::vector<std::string> walk(const std::vector<std::string>& paths);

}  // namespace dumpsleuth
