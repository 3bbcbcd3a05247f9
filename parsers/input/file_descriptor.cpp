#include "parsers/input/file_descriptor.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "parsers/error.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

// Taking down a heap dump's page tables costs a third as much as reading it, and munmap does it on one core.
void unmap(char* start, std::size_t size) {
  constexpr std::size_t kPiece = 32 << 20;
  parallel_for(size / kPiece,
               [&](std::size_t piece, std::size_t) { ::madvise(start + piece * kPiece, kPiece, MADV_DONTNEED); });
  ::munmap(start, size);
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) ::close(number_);
}

Bytes FileDescriptor::map(std::size_t size, std::string_view name) const {
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, number_, 0);
  if (start == MAP_FAILED) throw InputError(name, "cannot be mapped into memory: " + last_system_error());
#ifdef MADV_HUGEPAGE
  ::madvise(start, size, MADV_HUGEPAGE);  // A file that is not cached yet is then read in large pages.
#endif
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* mapping) { unmap(static_cast<char*>(mapping), size); })};
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace dumpsleuth
