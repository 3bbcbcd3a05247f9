#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/memory/histogram.h"
#include "analyzers/memory/retained_sizes.h"
#include "analyzers/memory/root_paths.h"
#include "analyzers/memory/target.h"

namespace dumpsleuth {

struct Retainer {
  ObjectLabel object;
  std::uint64_t shallow_bytes = 0;
  Amount retained;
  std::optional<std::uint64_t> entries;  // Of a collection or an array.
  std::string via;                       // The field or the local of the object above, if that points straight at it.
  std::vector<Retainer> largest;         // For a thread, among what it retains.
};

struct Accumulation {
  Retainer retainer;
  std::vector<HistogramRow> contents;  // The largest classes among what it retains.
  bool retains_another = false;        // Of the accumulations.
  RootPath path;
};

struct ClassRetention {
  std::string name;
  ClassTotal reachable;
  Amount retained;  // By its instances, each object counted once.
};

struct LoaderRetention {
  std::optional<ObjectLabel> loader;  // Nothing for the boot loader.
  bool is_stopped = false;
  std::uint64_t classes = 0;
  ClassTotal reachable;  // The loader, its classes and their instances.
  Amount retained;       // By those.
};

// What fills a heap, or a part of it. Each list has the largest first.
struct Retention {
  Amount reachable;
  Amount garbage;
  std::optional<Amount> of_target;
  std::optional<Retainer> target;  // When it is one object.
  std::vector<Accumulation> accumulations;
  // Those that no other object retains; what the one target retains directly; the targets; or the threads.
  std::vector<Retainer> objects;
  std::vector<ClassRetention> classes;
  std::vector<LoaderRetention> loaders;
};

// These list at most `most` rows of a kind. They throw InputError.
Retention find_retention(const Heap& heap, std::size_t most);
// A class stands for its instances and its static fields.
Retention find_retention(const Heap& heap, const Target& target, std::size_t most);
Retention find_retention_by_loader(const Heap& heap, std::size_t most);
Retention find_retention_by_thread(const Heap& heap, std::size_t most);

}  // namespace dumpsleuth
