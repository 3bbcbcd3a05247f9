#include "parsers/hprof/object_index.h"

#include <algorithm>
#include <bit>

#include "parsers/id_map.h"

namespace dumpsleuth::hprof {

ObjectIndex::ObjectIndex(const Dump& dump)
    : dump_(dump),
      chain_bits_(std::bit_width(page_of(dump.bytes.size()) | 1)),
      chains_(std::size_t{1} << chain_bits_) {}

// Neighbouring pages get neighbouring chains, which spares the cache; distant parts of the heap start at random ones.
std::size_t ObjectIndex::chain_of(std::uint64_t page) const {
  return (page + (scatter(page >> chain_bits_) >> 32)) & (chains_.size() - 1);
}

void ObjectIndex::add(std::span<const Run> runs) {
  constexpr std::size_t kBlockRuns = (4 << 20) / sizeof(Run);
  const std::lock_guard lock(adding_);
  for (const Run& run : runs) {
    if (room_.empty()) room_ = blocks_.emplace_back(std::min(chains_.size(), kBlockRuns));
    Run& kept = room_.front();
    room_ = room_.subspan(1);
    kept = run;
    kept.next = std::exchange(chains_[chain_of(run.page)], &kept);
  }
}

void ObjectIndex::clear() {
  chains_ = LargeArray<const Run*>(chains_.size());
  blocks_.clear();
  room_ = {};
}

bool ObjectIndex::find(ObjectId id, Record& found) const {
  if (id == 0) return false;
  bool is_found = false;
  const std::size_t size = dump_.bytes.size();
  for (const Run* run = chains_[chain_of(page_of(id))]; run != nullptr && !is_found; run = run->next) {
    if ((run->sixteenths & sixteenth_of(id)) == 0) continue;
    std::size_t left = run->records;
    walk<Stretch::Short>(dump_, {run->offset, size, size}, [&](const Record& record) {
      if (record.id != id) return page_of(record.id) == page_of(id) && --left > 0;
      found = record;
      is_found = true;
      return false;
    });
  }
  return is_found;
}

}  // namespace dumpsleuth::hprof
