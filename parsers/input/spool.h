#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parsers/error.h"
#include "parsers/input/file_descriptor.h"
#include "parsers/input/input_file.h"

namespace dumpsleuth {

// A limit or the disk's space is exceeded. Unlike damage to one member, this ends the reading of a whole archive.
class NoRoomError : public InputError {
 public:
  using InputError::InputError;
};

// How much more one input may produce, over all its members and layers.
struct Allowance {
  std::uint64_t heap_bytes = 0;  // For heap dumps, and archives that may hold one.
  std::uint64_t other_bytes = 0;
  std::uint64_t memory_bytes = 0;  // What exceeds this goes to disk.
  std::string_view refusal;        // The cause to give when the bytes run out.
};

// Collects bytes of unknown length: in memory at first, then in a temporary file that has no name,
// so that it vanishes however the process ends.
class Spool {
 public:
  Spool(std::string name, Allowance& allowance) : name_(std::move(name)), allowance_(allowance) {}

  const std::string& name() const { return name_; }
  // Throws NoRoomError.
  void append(std::string_view bytes);
  Bytes finish();

 private:
  void charge(std::string_view bytes);
  void move_to_disk();
  void write(std::string_view bytes);

  std::string name_;
  Allowance& allowance_;
  std::string head_;
  std::string buffer_;
  std::optional<FileDescriptor> file_;
  std::uint64_t size_ = 0;
};

}  // namespace dumpsleuth
