#include "parsers/input/file_descriptor.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "parsers/error.h"

namespace dumpsleuth {

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) ::close(number_);
}

Bytes FileDescriptor::map(std::size_t size, std::string_view name) const {
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, number_, 0);
  if (start == MAP_FAILED) throw InputError(name, "cannot be mapped into memory: " + last_system_error());
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* mapping) { ::munmap(mapping, size); })};
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace dumpsleuth
