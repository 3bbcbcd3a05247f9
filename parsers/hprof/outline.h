#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/hprof/records.h"
#include "parsers/id_map.h"
#include "parsers/input/input_file.h"
#include "parsers/large_array.h"

namespace dumpsleuth::hprof {

inline constexpr std::string_view kMagic = "JAVA PROFILE 1.0";

struct LoadedClass {
  std::uint32_t serial = 0;
  ObjectId id = 0;
  ObjectId name = 0;
};

// Numbers other than 0, by id. HotSpot numbers the millions of frames of virtual threads from 1, where a hash table
// would miss the cache for each; other writers use any ids.
class SerialMap {
 public:
  void add(std::uint64_t id, std::size_t number) {
    if (id > 2 * (++count_ + kBlock) || number > UINT32_MAX) return sparse_.add(id, number);
    while (id / kBlock >= dense_.size()) dense_.emplace_back(kBlock);
    dense_[id / kBlock][id % kBlock] = number;
  }
  // 0 when there is none.
  std::size_t find(std::uint64_t id) const {
    const std::size_t number = id / kBlock < dense_.size() ? dense_[id / kBlock][id % kBlock] : 0;
    return number != 0 ? number : sparse_.value_or(id, 0);
  }

 private:
  static constexpr std::size_t kBlock = 1 << 15;

  std::vector<LargeArray<std::uint32_t>> dense_;  // Unlike malloc's, this memory goes back to the system.
  IdMap<std::size_t> sparse_;
  std::size_t count_ = 0;
};

// A dump's top-level records: everything but the content of its heap segments.
struct Outline {
  Dump dump;
  std::int64_t time_ms = 0;
  std::vector<LoadedClass> classes;
  std::vector<Extent> segments;
  // The offsets of records, by id.
  IdMap<std::size_t> symbols;
  SerialMap frames;
  SerialMap traces;
  std::vector<std::string> losses;
  bool is_cut = false;

  // What follows the id in one of those records. Empty when there is no such record.
  Cursor symbol(ObjectId id) const;
  Cursor frame(ObjectId id) const;
  Cursor trace(std::uint32_t serial) const;
};

// The result refers to `file`. Throws InputError.
Outline read_outline(const InputFile& file);

// The names of classes, fields and methods as UTF-8, decoded on first use.
class Names {
 public:
  explicit Names(const Outline& outline) : outline_(outline) {}

  // Empty when the dump lacks the symbol. Lives as long as this object. Throws InputError.
  std::string_view operator[](ObjectId symbol);

 private:
  const Outline& outline_;
  IdMap<const std::string*> known_;
  std::deque<std::string> texts_;
};

}  // namespace dumpsleuth::hprof
