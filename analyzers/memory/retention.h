#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzers/memory/histogram.h"
#include "analyzers/memory/retained_sizes.h"
#include "analyzers/memory/root_paths.h"

namespace dumpsleuth {

struct Retainer {
  ObjectLabel object;
  std::uint64_t shallow_bytes = 0;
  Retained retained;
};

struct Accumulation {
  Retainer retainer;
  std::vector<HistogramRow> contents;  // The largest classes among what it retains.
  RootPath path;
};

struct ClassRetention {
  std::string name;
  ClassTotal reachable;
  Retained retained;  // By its instances, each object counted once.
};

// What fills a heap. Each list has the largest first.
struct Retention {
  Retained reachable;
  Retained garbage;
  std::vector<Accumulation> accumulations;
  std::vector<Retainer> objects;  // Those that no other object retains.
  std::vector<ClassRetention> classes;
};

// Lists at most `most` objects and classes. Throws InputError.
Retention find_retention(const Heap& heap, std::size_t most);

}  // namespace dumpsleuth
