#include "src/allocator.h"

#include <cstdint>
#include <cstdlib>

#include "parsers/large_array.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace dumpsleuth {

void prepare_allocator() {
#ifdef __GLIBC__
  constexpr int kHugePage = 2 << 20;
  constexpr int kRoom = 3 * kHugePage;
  ::mallopt(M_MMAP_THRESHOLD, kHugePage);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kRoom);
  ::mallopt(M_TOP_PAD, kRoom + kHugePage);
  // Taken for good and never touched, so that what follows starts at a huge page.
  static void* volatile filler = nullptr;
  constexpr std::size_t kFromTop = 256 << 10;  // More than malloc has in reserve at the start.
  filler = std::malloc(kFromTop);
  const std::size_t gap = kHugePage - (reinterpret_cast<std::uintptr_t>(filler) + kFromTop) % kHugePage;
  prefer_huge_pages(static_cast<char*>(filler) + kFromTop, gap + kRoom);
  filler = std::realloc(filler, kFromTop + gap);
#endif
}

}  // namespace dumpsleuth
