#include "src/capture/drop_box.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include <random>
#include <utility>

#include "src/capture/errors.h"

namespace dumpsleuth::capture {
namespace {

constexpr const char* kDroppedFile = "dump";

}  // namespace

DropBox::DropBox(const Jvm& jvm, std::uint64_t bytes, const std::string& chosen_place) : jvm_(jvm) {
  // A file in tmpfs counts against a container's memory, and a large one would get the JVM killed.
  constexpr std::uint64_t kHarmlessInMemory = 16 << 20;
  const bool may_be_in_memory = !chosen_place.empty() || bytes <= kHarmlessInMemory;
  std::vector<std::string> refusals;
  using Places = std::vector<std::string>;
  for (const std::string& place : chosen_place.empty() ? Places{"/var/tmp", "/tmp", "."} : Places{chosen_place}) {
    const std::string why_not = try_place(place, bytes, may_be_in_memory);
    if (why_not.empty()) return;
    refusals.push_back(fmt::format("{}: {}", place == "." ? "its working directory" : place, why_not));
  }
  throw CaptureError(
      fmt::format("JVM {} has nowhere to write {} MB ({})", jvm.pid(), bytes >> 20, fmt::join(refusals, "; ")));
}

std::string DropBox::try_place(const std::string& place, std::uint64_t bytes, bool may_be_in_memory) {
  const FileDescriptor parent = jvm_.process().open_own_folder(place);
  struct statfs disk {};
  if (parent.number() < 0 || ::fstatfs(parent.number(), &disk) != 0) return last_system_error();
  if (!may_be_in_memory && (disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC)) return "kept in memory";
  const std::uint64_t free = static_cast<std::uint64_t>(disk.f_bavail) * disk.f_bsize;
  if (free < bytes) return fmt::format("only {} MB free", free >> 20);

  const std::string name = fmt::format(".dumpsleuth-{:08x}", std::random_device()());
  janitor_.emplace(parent.number(), name);
  const ActingAs its_user(jvm_.account());
  if (::mkdirat(parent.number(), name.c_str(), 0700) != 0) return last_system_error();
  folder_.emplace(::openat(parent.number(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  path_ = fmt::format("{}/{}/{}", place, name, kDroppedFile);
  return {};
}

bool DropBox::has_grown() {
  std::uint64_t total = 0;
  for (const std::string& name : list_folder(folder_->number(), ".")) {  // A heap may be written in several parts.
    struct stat status {};
    if (::fstatat(folder_->number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) total += status.st_size;
  }
  return std::exchange(written_, total) != total;
}

std::optional<Bytes> DropBox::take() const {
  const ActingAs its_user(jvm_.account());
  const FileDescriptor file(::openat(folder_->number(), kDroppedFile, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (::fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return std::nullopt;
  return file.map(status.st_size, path_);
}

}  // namespace dumpsleuth::capture
