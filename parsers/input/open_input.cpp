#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <iterator>

#include "parsers/error.h"
#include "parsers/input/file_descriptor.h"
#include "parsers/input/input_file.h"
#include "parsers/input/spool.h"
#include "parsers/input/walk.h"
#include "parsers/limits.h"

namespace dumpsleuth {
namespace {

Bytes read_to_end(const FileDescriptor& source, const std::string& name) {
  Allowance allowance{.heap_bytes = limits::kPipedHeapBytes,
                      .other_bytes = limits::kPipedOtherBytes,
                      .memory_bytes = limits::kUnpackedBytesInMemory,
                      .refusal = "is longer than the limit for a pipe; save it to a file first"};
  Spool spool(name, allowance);
  std::array<char, 1 << 16> block;
  while (const ssize_t size = ::read(source.number(), block.data(), block.size())) {
    if (size > 0) {
      spool.append({block.data(), static_cast<std::size_t>(size)});
    } else if (errno != EINTR) {
      throw InputError(name, "cannot be read: " + last_system_error());
    }
  }
  return spool.finish();
}

InputFile open_packed(const std::string& path, bool is_member) {
  const bool is_standard_input = path == "-";
  InputFile file{.name = is_standard_input ? "standard input" : path, .is_member = is_member};
  const FileDescriptor source(is_standard_input ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (source.number() < 0 || ::fstat(source.number(), &status) != 0) {
    throw InputError(file.name, "cannot be opened: " + last_system_error());
  }
  if (S_ISDIR(status.st_mode)) throw InputError(file.name, "is a directory, where a file is needed");
  // Files under /proc claim to be empty, and a shell may have read part of standard input already.
  const bool can_map = S_ISREG(status.st_mode) && status.st_size > 0 &&
                       (!is_standard_input || ::lseek(source.number(), 0, SEEK_CUR) == 0);
  file.content = can_map ? source.map(status.st_size, file.name) : read_to_end(source, file.name);
  if (can_map) file.modified = status.st_mtime;
  return file;
}

}  // namespace

std::vector<InputFile> open_input(const std::string& path, const Progress& progress) {
  return unpack(open_packed(path, false), progress);
}

std::vector<InputFile> open_file_or_folder(const std::string& path, const Progress& progress) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_directory(path, ignored)) return open_input(path, progress);
  const std::vector<std::string> names = walk({path}).files;
  if (names.empty()) throw InputError(path, "is an empty folder");
  if (names.size() > limits::kArchiveMembers) {
    throw InputError(path, fmt::format("holds more than {} files, which is the limit for one incident; see `dumpsleuth "
                                       "batch`",
                                       limits::kArchiveMembers));
  }
  std::vector<InputFile> files;
  for (const std::string& name : names) {
    try {
      std::vector<InputFile> opened = unpack(open_packed(name, true), progress);
      std::move(opened.begin(), opened.end(), std::back_inserter(files));
    } catch (const NoRoomError&) {
      throw;
    } catch (const InputError& error) {
      files.push_back({.name = name, .is_member = true, .damage = error.what()});
    }
  }
  return files;
}

}  // namespace dumpsleuth
