#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "parsers/input/input_file.h"

namespace dumpsleuth {

// Owns an open file.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  int number() const { return number_; }
  // The first `size` bytes. The mapping outlives the descriptor. Throws InputError about `name`.
  Bytes map(std::size_t size, std::string_view name) const;

 private:
  int number_;
};

// The system's words for errno.
std::string last_system_error();

}  // namespace dumpsleuth
