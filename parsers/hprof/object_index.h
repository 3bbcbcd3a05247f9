#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "parsers/hprof/records.h"
#include "parsers/large_array.h"

namespace dumpsleuth::hprof {

// Finds an object's record by its address, without an entry per object.
//
// It lists runs: records that follow each other in the file and whose addresses lie in one small page. A collector that
// dumps in address order gives one run per page. ZGC and Shenandoah dump in the order of references and give several,
// which are chained, so nothing needs sorting.
class ObjectIndex {
 public:
  struct Run {
    std::uint64_t offset : 42;
    std::uint64_t records : 6;
    std::uint64_t sixteenths : 16;  // A bit for each part of the page in which it has an object.
    union {
      std::uint64_t page;  // Until the run is linked.
      const Run* next;
    };
  };

  // Turns the records of one walk into runs.
  class Collector {
   public:
    explicit Collector(std::vector<Run>& runs) : runs_(&runs) { runs.clear(); }

    void add(const Record& record) {
      if (page_of(record.id) != page_ || records_ == kMostRecords) {
        end_run();
        page_ = page_of(record.id);
        offset_ = record.offset;
      }
      ++records_;
      sixteenths_ |= sixteenth_of(record.id);
    }

    void end_run() {
      if (records_ != 0) runs_->push_back({offset_, records_, sixteenths_, {page_}});
      records_ = 0;
      sixteenths_ = 0;
      page_ = kNoPage;
    }

   private:
    static constexpr std::uint64_t kMostRecords = 63;
    static constexpr std::uint64_t kNoPage = UINT64_MAX;

    std::vector<Run>* runs_;
    std::uint64_t page_ = kNoPage;
    std::uint64_t offset_ = 0;
    std::uint64_t records_ = 0;
    std::uint64_t sixteenths_ = 0;
  };

  explicit ObjectIndex(const Dump& dump);

  // Safe to call concurrently with itself.
  void add(std::span<const Run> runs);
  void clear();

  // False, with `found` as it was, when there is no such object.
  bool find(ObjectId id, Record& found) const;

 private:
  static constexpr int kPageBits = 10;
  static constexpr std::uint64_t page_of(ObjectId id) { return id >> kPageBits; }
  static constexpr std::uint64_t sixteenth_of(ObjectId id) { return 1U << (id >> (kPageBits - 4)) % 16; }
  std::size_t chain_of(std::uint64_t page) const;

  Dump dump_;
  int chain_bits_;
  LargeArray<const Run*> chains_;
  std::vector<LargeArray<Run>> blocks_;
  std::span<Run> room_;  // What is left of the last block.
  std::mutex adding_;
};

}  // namespace dumpsleuth::hprof
