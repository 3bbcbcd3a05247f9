#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "parsers/hprof/class_table.h"
#include "parsers/hprof/object_index.h"
#include "parsers/progress.h"

// The one pass that opens a dump.
namespace dumpsleuth::hprof {

// About a megabyte of records: the unit of parallel work.
struct Chunk {
  // The first and the last record of a class.
  struct Sighting {
    std::uint32_t class_index = 0;
    std::size_t first = 0;
    std::size_t last = 0;
  };
  Extent extent;  // Ends before any damage.
  std::vector<Sighting> sightings;
  std::vector<Extent> classes_and_roots;  // The stretches of those records.
};

// The instances of one class.
struct Census {
  // Arrays are padded, by how much is not known until the classes are read. Their lengths modulo this will tell.
  static constexpr std::size_t kRemainders = 32;

  std::uint64_t objects = 0;
  std::uint64_t elements = 0;
  std::vector<std::uint64_t> arrays_by_remainder;  // Empty unless there are arrays.
};

struct Scan {
  std::vector<Chunk> chunks;
  std::vector<Census> census;  // By class index.
  ObjectId address_bits = 0;   // Those that are set in any object's address.
  std::vector<std::string> losses;
};

// Also fills `index`.
Scan scan_heap(const Outline& outline, const ClassTable& classes, ObjectIndex& index, const Progress& progress);

}  // namespace dumpsleuth::hprof
