#include "parsers/hprof/referrer_search.h"

#include <array>
#include <atomic>
#include <bit>

#include "parsers/parallel.h"

namespace dumpsleuth::hprof {

// A set that nearly every id is not in, and that says so with one well-predicted branch.
class ReferrerSearch::Targets {
 public:
  explicit Targets(std::span<const ObjectId> ids) : exact_(ids.size()) {
    for (const ObjectId id : ids) {
      exact_.add(id, true);
      likely_.set(bit_of(id));
    }
  }

  bool contains(ObjectId id) const { return likely_[bit_of(id)] && exact_.find(id) != nullptr; }

 private:
  static constexpr std::size_t kBits = 1 << 19;
  // Objects point mostly at their neighbours, whose bits then share a cache line.
  static std::size_t bit_of(ObjectId id) { return (id >> 3) % kBits; }

  std::bitset<kBits> likely_;
  IdMap<bool> exact_;
};

ReferrerSearch::ReferrerSearch(const IndexedDump& heap)
    : heap_(heap), region_bits_(std::bit_width(heap.dump.bytes.size() / kRegions)) {}

Listing<Reference> ReferrerSearch::find(std::span<const ObjectId> targets, std::size_t most) {
  const std::lock_guard lock(searching_);
  pointed_into_.resize(heap_.scan.chunks.size());
  const auto wanted = std::make_unique<const Targets>(targets);
  Regions near_targets;
  for (const ObjectId target : targets) near_targets.set(region_of(target));

  std::vector<Listing<Reference>> parts(pointed_into_.size(), {.complete = true});
  std::atomic<std::size_t> count = 0;
  std::atomic<std::size_t> next = 0;
  // Chunks are claimed in order and only while more are needed, so those searched are always the file's first.
  parallel_for(parts.size(), [&](std::size_t, std::size_t) {
    if (count > most) return;
    const std::size_t chunk = next++;
    if (pointed_into_[chunk] && (*pointed_into_[chunk] & near_targets).none()) return;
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
  std::array<bool, kRegions> seen{};  // Setting bits would make each reference wait for the one before.
  walk(heap_.dump, heap_.scan.chunks[chunk].extent, [&](const Record& record) {
    const bool was_read = heap_.for_each_reference(record, [&](ObjectId target, std::size_t position) {
      seen[region_of(target)] = true;
      if (!targets.contains(target)) [[likely]]
        return true;
      found.items.push_back(heap_.describe(Record(record), target, position));
      return found.items.size() <= most;
    });
    if (!was_read && record.class_id != 0) found.complete = false;
    return was_read || found.items.size() <= most;
  });
  if (found.complete) {
    Regions& regions = pointed_into_[chunk].emplace();
    for (std::size_t region = 0; region < kRegions; ++region) {
      if (seen[region]) regions.set(region);
    }
  }
  return found;
}

}  // namespace dumpsleuth::hprof
