#include "parsers/input/spool.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "parsers/input/signatures.h"
#include "parsers/input/temporary_file.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kHeadBytes = 512;

[[noreturn]] void fail_to_store(std::string_view name) {
  const std::string cause = last_system_error();
  throw NoRoomError(name, fmt::format("cannot be unpacked into {}: {}; set TMPDIR to a folder with room for it",
                                      temporary_folder(), cause));
}

}  // namespace

void Spool::append(std::string_view bytes) {
  charge(bytes);
  if (!file_ && bytes.size() > allowance_.memory_bytes) move_to_disk();
  if (file_) {
    write(bytes);
  } else {
    allowance_.memory_bytes -= bytes.size();
    buffer_.append(bytes);
  }
  size_ += bytes.size();
}

Bytes Spool::finish() { return file_ ? file_->map(size_, name_) : Bytes::copy_of(std::move(buffer_)); }

void Spool::charge(std::string_view bytes) {
  head_.append(bytes.substr(0, kHeadBytes - head_.size()));
  const bool may_be_heap = signatures::is_heap_dump(head_) || signatures::is_packed(head_);
  std::uint64_t& left = may_be_heap ? allowance_.heap_bytes : allowance_.other_bytes;
  if (bytes.size() > left) throw NoRoomError(name_, allowance_.refusal);
  left -= bytes.size();
}

void Spool::move_to_disk() {
  if (file_.emplace(open_nameless_file()).number() < 0) fail_to_store(name_);
  write(buffer_);
  allowance_.memory_bytes += buffer_.size();
  std::string().swap(buffer_);
}

void Spool::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_->number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_store(name_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

}  // namespace dumpsleuth
