#pragma once

#include <sys/types.h>

#include <string>

namespace dumpsleuth::capture {

// Removes a file, or a folder with its files, when this is destroyed or the program ends, even by SIGKILL: a child
// process does it once a pipe from us closes. Construct it before the entry is made. Lifetimes must nest.
class Janitor {
 public:
  // `parent` is an open folder. Throws CaptureError.
  Janitor(int parent, const std::string& name);
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  ~Janitor();

 private:
  static void finish_all();
  void finish() const;

  const Janitor* outer_;
  int pipe_ = -1;
  pid_t child_ = -1;
};

}  // namespace dumpsleuth::capture
