#include "parsers/large_array.h"

#include <sys/mman.h>

#include <new>

namespace dumpsleuth {

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* pages = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  ::madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return {pages, [bytes](void* start) { ::munmap(start, bytes); }};
}

}  // namespace dumpsleuth
