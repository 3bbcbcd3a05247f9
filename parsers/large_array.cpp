#include "parsers/large_array.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>

#include "parsers/error.h"
#include "parsers/input/file_descriptor.h"
#include "parsers/input/temporary_file.h"

namespace dumpsleuth {
namespace {

// Of the machine's memory, a container's limit and `ulimit -d`, the least.
std::uint64_t memory_on_offer() {
  auto bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  if (rlimit data{}; ::getrlimit(RLIMIT_DATA, &data) == 0) bytes = std::min<std::uint64_t>(bytes, data.rlim_cur);
  return bytes;
}

std::atomic<std::uint64_t> private_bytes = 0;

bool fits_in_memory(std::size_t bytes) {
  constexpr std::size_t kNotWorthAFile = 1 << 20;
  if (bytes < kNotWorthAFile) return true;
  // The rest is for smaller structures, and for the pages of the dump.
  static const std::uint64_t budget = memory_on_offer() / 5 * 3;
  return private_bytes + bytes <= budget;
}

}  // namespace

std::shared_ptr<void> allocate_file_pages(std::size_t bytes) {
  const FileDescriptor file(open_nameless_file());
  // The space is claimed now, because a full disk would later end the process with SIGBUS.
#ifdef __linux__
  if (file.number() >= 0) errno = ::posix_fallocate(file.number(), 0, static_cast<off_t>(bytes));
#else
  if (file.number() >= 0 && ::ftruncate(file.number(), static_cast<off_t>(bytes)) == 0) errno = 0;
#endif
  void* pages = errno == 0 ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0) : MAP_FAILED;
  if (pages == MAP_FAILED) {
    const std::string cause = last_system_error();
    throw InputError(temporary_folder(),
                     fmt::format("cannot take the tables that do not fit in memory: {}; set TMPDIR to a folder with "
                                 "room for half of the heap dump",
                                 cause));
  }
  return {pages, [bytes](void* start) { ::munmap(start, bytes); }};
}

void discard_pages(void* start, std::size_t bytes) { ::madvise(start, bytes, MADV_DONTNEED); }

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) ::madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* pages = fits_in_memory(bytes)
                    ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                    : MAP_FAILED;
  if (pages == MAP_FAILED) return allocate_file_pages(bytes);
  prefer_huge_pages(pages, bytes);
  private_bytes += bytes;
  return {pages, [bytes](void* start) {
            ::munmap(start, bytes);
            private_bytes -= bytes;
          }};
}

}  // namespace dumpsleuth
