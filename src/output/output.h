#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "src/output/terminal.h"

namespace dumpsleuth {

// Where a command's result goes. A file gets all of the result or stays as it was.
// Failures throw std::runtime_error with a line for the user.
class Output {
 public:
  enum class Content : std::uint8_t { Report, HeapJson };

  // An empty path and "-" mean standard output. Construct it before the work: it refuses a path that cannot be written,
  // that is one of `inputs`, or that holds evidence. Only a heap.json replaces a heap.json.
  explicit Output(std::string path = {}, const std::vector<std::string>& inputs = {},
                  Content content = Content::Report);

  // Colour on a terminal, unless NO_COLOR is set.
  Style style() const;
  // Whether the result replaces a regular file, rather than flowing into a stream or a device.
  bool is_file() const { return !file_.empty(); }

  void write(std::string_view content) const;

 private:
  std::string name_;  // For messages.
  int stream_ = -1;   // The descriptor, for standard output or error.
  std::string file_;  // The regular file, with links followed.
};

// Whether both paths lead to one regular file.
bool is_same_file(const std::string& first, const std::string& second);

// Prints "dumpsleuth: " and the message, made inert and without secrets, on standard error.
void print_diagnostic(std::string_view message);

}  // namespace dumpsleuth
