#include "parsers/hprof/scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "parsers/parallel.h"

namespace dumpsleuth::hprof {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20;

// An offset soon after `from` at which several believable records follow each other. Only a guess: an array may hold
// any bytes.
std::optional<std::size_t> guess_boundary(const Dump& dump, const ClassTable& classes, std::size_t from,
                                          std::size_t end) {
  constexpr std::size_t kSearchBytes = 16 << 10;
  constexpr int kBelievable = 8;
  const std::string_view window = dump.bytes.substr(0, std::min(from + kSearchBytes, end));
  constexpr auto kInstance = static_cast<char>(Tag::Instance);
  for (auto at = window.find(kInstance, from); at != std::string_view::npos; at = window.find(kInstance, at + 1)) {
    int seen = 0;
    walk(dump, {at, end, end}, [&](const Record& record) {
      return record.is_instance_or_array() && classes.of(record) != nullptr && ++seen < kBelievable;
    });
    if (seen == kBelievable) return at;
  }
  return std::nullopt;
}

// Up to JDK 14 a segment can be gigabytes long, and nothing says where its records begin.
std::vector<Extent> split_segments(const Outline& outline, const ClassTable& classes) {
  std::vector<Extent> extents;
  for (const Extent& segment : outline.segments) {
    extents.push_back(segment);
    for (std::size_t from = segment.begin + kChunkBytes; from + kChunkBytes < segment.end; from += kChunkBytes) {
      if (const auto boundary = guess_boundary(outline.dump, classes, from, segment.end)) {
        extents.back().stop = *boundary;
        extents.push_back({*boundary, segment.end, segment.end});
      }
    }
  }
  return extents;
}

// One thread's share of the pass.
class alignas(64) ChunkScanner {
 public:
  ChunkScanner(const Dump& dump, const ClassTable& classes, ObjectIndex& index)
      : dump_(dump), classes_(classes), index_(index), tallies_(classes.all().size()) {}

  // Leaves `chunk.extent.stop` where the walk ended.
  void scan(Chunk& chunk) {
    ObjectIndex::Collector runs(runs_);
    ObjectId address_bits = 0;
    recent_ = {};
    recent_primitives_ = {};
    chunk.extent.stop = walk(dump_, chunk.extent, [&](const Record& record) {
      if (record.is_instance_or_array()) {
        runs.add(record);
        address_bits |= record.id;
        count(record, chunk);
      } else {
        runs.end_run();
        note_class_or_root(record.offset, record.body.data() + record.body.size() - dump_.bytes.data(), chunk);
      }
      return true;
    });
    runs.end_run();
    index_.add(runs_);
    address_bits_ |= address_bits;
    for (Chunk::Sighting& sighting : chunk.sightings) {
      sighting.last = std::exchange(tallies_[sighting.class_index].last_in_chunk, 0);
    }
  }

  void add_to(Scan& scan) const {
    scan.address_bits |= address_bits_;
    for (std::size_t index = 0; index < tallies_.size(); ++index) {
      const Census& part = tallies_[index].census;
      Census& total = scan.census[index];
      total.objects += part.objects;
      total.elements += part.elements;
      if (part.arrays_by_remainder.empty()) continue;
      total.arrays_by_remainder.resize(Census::kRemainders);
      for (std::size_t at = 0; at < Census::kRemainders; ++at) {
        total.arrays_by_remainder[at] += part.arrays_by_remainder[at];
      }
    }
  }

  std::uint64_t classless() const { return classless_.census.objects; }

 private:
  struct Tally {
    std::size_t last_in_chunk = 0;
    Census census;
  };

  struct RecentClass {
    ObjectId key = 0;
    Tally* tally = nullptr;
  };
  static constexpr int kRecentBits = 9;

  static void note_class_or_root(std::size_t begin, std::size_t end, Chunk& chunk) {
    std::vector<Extent>& stretches = chunk.classes_and_roots;
    if (stretches.empty() || stretches.back().stop != begin) stretches.push_back({begin, begin, chunk.extent.end});
    stretches.back().stop = end;
  }

  // Out of line, to leave the registers to the loop.
  [[gnu::noinline]] Tally* look_up(Tag tag, Type element, ObjectId class_id, std::size_t offset, Chunk& chunk) {
    const std::uint32_t index = classes_.index_of({.tag = tag, .element = element, .class_id = class_id});
    if (index == ClassTable::kNone) {
      // Some JDKs dump archived objects whose class was never loaded, with no class. Nothing can reach those.
      return class_id != 0 ? &classless_ : &dormant_;
    }
    if (tallies_[index].last_in_chunk == 0) chunk.sightings.push_back({index, offset});
    return &tallies_[index];
  }

  void count(const Record& record, Chunk& chunk) {
    const bool is_primitive = record.tag == Tag::PrimitiveArray;
    RecentClass& recent = is_primitive ? recent_primitives_[static_cast<std::size_t>(record.element)]
                                       : recent_[scatter(record.class_id) >> (64 - kRecentBits)];
    if (recent.tally == nullptr || recent.key != record.class_id) [[unlikely]] {
      recent = {record.class_id, look_up(record.tag, record.element, record.class_id, record.offset, chunk)};
    }
    Tally& tally = *recent.tally;
    tally.last_in_chunk = record.offset;
    ++tally.census.objects;
    if (record.tag == Tag::Instance) return;
    if (tally.census.arrays_by_remainder.empty()) [[unlikely]] {
      tally.census.arrays_by_remainder.resize(Census::kRemainders);
    }
    tally.census.elements += record.length;
    ++tally.census.arrays_by_remainder[record.length % Census::kRemainders];
  }

  const Dump& dump_;
  const ClassTable& classes_;
  ObjectIndex& index_;
  std::vector<Tally> tallies_;
  std::vector<ObjectIndex::Run> runs_;
  ObjectId address_bits_ = 0;
  Tally classless_;
  Tally dormant_;
  // Classes already sighted in this chunk.
  std::array<RecentClass, 1 << kRecentBits> recent_;
  std::array<RecentClass, kTypeCount> recent_primitives_;
};

void note_damage(const Outline& outline, std::span<const Extent> planned, Scan& scan) {
  std::size_t first = 0;
  std::size_t lost = 0;
  for (std::size_t at = 0; at < planned.size(); ++at) {
    const std::size_t reached = scan.chunks[at].extent.stop;
    const bool is_the_cut = outline.is_cut && planned[at].stop == outline.dump.bytes.size();
    if (reached == planned[at].stop || is_the_cut) continue;
    if (lost == 0) first = reached;
    lost += planned[at].stop - reached;
  }
  if (lost == 0) return;
  scan.losses.push_back(fmt::format("The heap dump is damaged at byte {}; {} bytes of objects are lost.", first, lost));
}

// Nothing when a record straddles two extents, which shows that a boundary was guessed wrong.
std::optional<Scan> scan_extents(const Outline& outline, const ClassTable& classes, std::span<const Extent> extents,
                                 ObjectIndex& index, const Progress& progress) {
  Scan scan{.chunks = std::vector<Chunk>(extents.size()), .census = std::vector<Census>(classes.all().size())};
  std::vector<ChunkScanner> scanners(worker_count(), ChunkScanner(outline.dump, classes, index));
  std::atomic<std::size_t> done = 0;
  parallel_for(extents.size(), [&](std::size_t at, std::size_t worker) {
    Chunk chunk{.extent = extents[at]};
    scanners[worker].scan(chunk);
    scan.chunks[at] = std::move(chunk);
    if (progress) progress("Reading the heap dump", ++done, extents.size());
  });
  for (std::size_t at = 0; at < extents.size(); ++at) {
    if (scan.chunks[at].extent.stop > extents[at].stop) return std::nullopt;
  }

  note_damage(outline, extents, scan);
  std::uint64_t classless = 0;
  for (const ChunkScanner& scanner : scanners) {
    scanner.add_to(scan);
    classless += scanner.classless();
  }
  if (classless > 0)
    scan.losses.push_back(fmt::format("The heap dump names no class for {} of its objects.", classless));
  return scan;
}

}  // namespace

Scan scan_heap(const Outline& outline, const ClassTable& classes, ObjectIndex& index, const Progress& progress) {
  std::optional<Scan> scan = scan_extents(outline, classes, split_segments(outline, classes), index, progress);
  if (!scan) {
    index.clear();
    scan = scan_extents(outline, classes, outline.segments, index, progress);
  }
  return std::move(*scan);
}

}  // namespace dumpsleuth::hprof
