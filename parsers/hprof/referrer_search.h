#pragma once

#include <bitset>
#include <mutex>
#include <span>
#include <vector>

#include "parsers/hprof/indexed_dump.h"

namespace dumpsleuth::hprof {

// Finds the instances and arrays that point at given objects. The first search reads the whole heap, and notes which
// regions of memory each chunk points into. Later ones read only the chunks that point near a target.
class ReferrerSearch {
 public:
  explicit ReferrerSearch(const IndexedDump& heap);

  // In the order of the file, and incomplete when there are more than `most` or an object's fields cannot be read.
  Listing<Reference> find(std::span<const ObjectId> targets, std::size_t most);

 private:
  struct Targets;
  static constexpr std::size_t kRegions = 1 << 16;
  using Regions = std::bitset<kRegions>;

  static std::size_t region_of(ObjectId id, int region_bits) { return (id >> region_bits) % kRegions; }
  Listing<Reference> search(std::size_t chunk, const Targets& targets, std::size_t most);

  const IndexedDump& heap_;
  int region_bits_;
  std::vector<std::optional<Regions>> pointed_into_;  // By chunk.
  std::mutex searching_;
};

}  // namespace dumpsleuth::hprof
