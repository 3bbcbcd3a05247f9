#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "src/capture/janitor.h"
#include "src/capture/jvm.h"

namespace dumpsleuth::capture {

// A private folder for one file that the JVM writes and we read. It is gone when this is, however the program ends.
class DropBox {
 public:
  // Inside `chosen_place` (as the JVM sees it), or if that is empty, the first of its usual folders that is on a disk
  // and has the room. Throws CaptureError.
  DropBox(const Jvm& jvm, std::uint64_t bytes, const std::string& chosen_place);

  // What to tell the JVM.
  const std::string& path() const { return path_; }
  // Whether more has been written since the last call.
  bool has_grown();
  // Nothing when the JVM wrote no file. The bytes outlive the folder.
  std::optional<Bytes> take() const;

 private:
  // Returns why not, or nothing.
  std::string try_place(const std::string& place, std::uint64_t bytes, bool may_be_in_memory);

  const Jvm& jvm_;
  std::string path_;
  std::optional<Janitor> janitor_;
  std::optional<FileDescriptor> folder_;
  std::uint64_t written_ = 0;
};

}  // namespace dumpsleuth::capture
