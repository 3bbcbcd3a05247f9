#pragma once

#include <vector>

#include "parsers/heap/heap.h"

namespace dumpsleuth {

struct ClassLoaderInfo {
  ObjectId object = 0;  // 0 for the boot loader.
  std::vector<const HeapClass*> classes;
  // Its container has stopped it; or it is closed, and another loader has defined its classes again.
  bool is_stopped = false;
};

// The loaders that have defined a class, garbage included, in the order of their addresses.
std::vector<ClassLoaderInfo> class_loaders_of(const Heap& heap);

}  // namespace dumpsleuth
