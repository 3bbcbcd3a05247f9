#include "parsers/hprof/referrer_search.h"

#include <atomic>
#include <bit>

#include "parsers/parallel.h"

namespace dumpsleuth::hprof {

struct ReferrerSearch::Targets {
  Targets(std::span<const ObjectId> ids, int region_bits) : exact(ids.size()) {
    for (const ObjectId id : ids) {
      exact.add(id, true);
      likely.set(bit_of(id));
      regions.set(region_of(id, region_bits));
    }
  }

  bool contains(ObjectId id) const { return likely[bit_of(id)] && exact.find(id) != nullptr; }

  static constexpr std::size_t kBits = 1 << 19;
  // Objects point mostly at their neighbours, whose bits then share a cache line.
  static std::size_t bit_of(ObjectId id) { return (id >> 3) % kBits; }

  Regions regions;
  std::bitset<kBits> likely;
  IdMap<bool> exact;
};

ReferrerSearch::ReferrerSearch(const IndexedDump& heap)
    : heap_(heap), region_bits_(std::bit_width(heap.dump.bytes.size() / kRegions)) {}

Listing<Reference> ReferrerSearch::find(std::span<const ObjectId> targets, std::size_t most) {
  const std::lock_guard lock(searching_);
  pointed_into_.resize(heap_.scan.chunks.size());
  const auto wanted = std::make_unique<const Targets>(targets, region_bits_);

  std::vector<Listing<Reference>> parts(pointed_into_.size(), {.complete = true});
  std::atomic<std::size_t> count = 0;
  std::atomic<std::size_t> next = 0;
  // Chunks are claimed in order and only while more are needed, so those searched are always the file's first.
  parallel_for(parts.size(), [&](std::size_t, std::size_t) {
    if (count > most) return;
    const std::size_t chunk = next++;
    if (pointed_into_[chunk] && (*pointed_into_[chunk] & wanted->regions).none()) return;
    parts[chunk] = search(chunk, *wanted, most);
    count += parts[chunk].items.size();
  });

  Listing<Reference> found{.complete = count <= most};
  for (const Listing<Reference>& part : parts) {
    found.items.insert(found.items.end(), part.items.begin(), part.items.end());
    found.complete = found.complete && part.complete;
  }
  found.items.resize(std::min(found.items.size(), most));
  return found;
}

Listing<Reference> ReferrerSearch::search(std::size_t chunk, const Targets& targets, std::size_t most) {
  Listing<Reference> found{.complete = true};
  Regions regions;
  walk(heap_.dump, heap_.scan.chunks[chunk].extent, [&, region_bits = region_bits_](const Record& record) {
    const bool was_read = heap_.for_each_reference(record, [&](ObjectId target, std::size_t position) {
      const std::size_t region = region_of(target, region_bits);
      regions[region] = true;
      if (!targets.regions[region] || !targets.contains(target)) [[likely]]
        return true;
      heap_.describe(record_at(heap_.dump, record.offset), target, position, found.items.emplace_back());
      return found.items.size() <= most;
    });
    if (!was_read && record.class_id != 0) found.complete = false;
    return was_read || found.items.size() <= most;
  });
  if (found.complete) pointed_into_[chunk] = regions;
  return found;
}

}  // namespace dumpsleuth::hprof
