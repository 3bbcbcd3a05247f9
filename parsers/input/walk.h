#pragma once

#include <string>
#include <vector>

namespace dumpsleuth {

struct SkippedFile {
  std::string reason;
  std::string file;

  bool operator==(const SkippedFile&) const = default;
};

struct Walk {
  std::vector<std::string> files;  // Sorted, and each once.
  std::vector<SkippedFile> skipped;
};

// What is at or under the paths. A folder that cannot be listed stands for itself, so that it is reported like an
// unreadable file. Throws InputError for a path that does not exist.
Walk walk(const std::vector<std::string>& paths);

}  // namespace dumpsleuth
