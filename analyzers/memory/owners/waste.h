#pragma once

#include <array>
#include <string>
#include <vector>

#include "parsers/heap/memory_account.h"

namespace dumpsleuth {

// Strongly reachable memory that holds nothing, or nothing new. Has none of the content.
struct Waste {
  enum class Kind : std::uint8_t { DuplicateStrings, DuplicateArrays, EmptyCollections, OversizedCollections };
  static constexpr std::size_t kKinds = 4;

  struct Total {
    std::uint64_t objects = 0;
    std::uint64_t bytes = 0;
  };
  struct Place {
    Kind kind = Kind::DuplicateStrings;
    Keeper keeper;
    Total total;
    ObjectId example = 0;
  };
  struct Duplicate {
    ObjectId example = 0;
    std::string class_name;
    std::uint64_t copies = 0;
    std::uint64_t bytes = 0;  // Of all but one.
  };

  std::uint64_t live_bytes = 0;
  std::array<Total, kKinds> totals;
  std::vector<Place> places;  // Both lists have the largest first.
  std::vector<Duplicate> duplicates;
};

// Lists at most `most` places and duplicates. Throws InputError.
Waste find_waste(const Heap& heap, std::size_t most);

}  // namespace dumpsleuth
