#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace dumpsleuth {

// Input that cannot be used. The message is one line: the file, the position where there is one, and the cause.
class InputError : public std::runtime_error {
 public:
  // `where` is "file", "file:LINE" or "file: byte N".
  InputError(std::string_view where, std::string_view cause)
      : std::runtime_error(std::string(where).append(": ").append(cause)) {}
};

// A readable file that is no evidence. Among the many files of a folder, that is normal.
class UnrelatedInput : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace dumpsleuth
