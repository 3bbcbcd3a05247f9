#include "parsers/input/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace dumpsleuth {

// /var/tmp comes first because /tmp is often kept in memory.
std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int open_nameless_file() {
  const std::string folder = temporary_folder();
#ifdef O_TMPFILE
  const int nameless = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (nameless >= 0) return nameless;
#endif
  std::string path = folder + "/dumpsleuth-XXXXXX";  // macOS, NFS and some containers lack O_TMPFILE.
  const int named = ::mkostemp(path.data(), O_CLOEXEC);
  if (named >= 0) ::unlink(path.c_str());
  return named;
}

}  // namespace dumpsleuth
