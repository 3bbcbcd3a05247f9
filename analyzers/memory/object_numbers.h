#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "analyzers/memory/graph.h"
#include "analyzers/memory/large_list.h"
#include "parsers/heap/heap_contents.h"
#include "parsers/id_map.h"

namespace dumpsleuth {

// Numbers objects from 1 in the order of their addresses, with two bits for each word of memory that they occupy.
class ObjectNumbers {
 public:
  static constexpr Node kNone = 0;

  // Safe to call concurrently with itself.
  void add(std::span<const HeapPart::Object> objects);
  // Call once, between the last `add` and the first look-up.
  void assign();

  std::size_t count() const { return count_; }
  ObjectId object(Node node) const;
  [[gnu::always_inline]] Node node(ObjectId id) const {
    const std::uint64_t offset = key_of(id) - first_key_;
    const Block* block = offset < by_offset_.size() ? by_offset_[offset] : by_key_.value_or(key_of(id), nullptr);
    if (block == nullptr) return kNone;
    const Group& group = block->groups[group_of(id)];
    const std::uint32_t bit = bit_of(id);
    return (group.present & bit) != 0 ? group.first + count_bits(group.present & (bit - 1)) : kNone;
  }

 private:
  static constexpr std::size_t kGroupWords = 32;
  static constexpr std::size_t kBlockWords = 4096;

  struct Group {
    std::uint32_t present = 0;  // A bit for each word at which an object starts.
    Node first = 0;
  };
  struct Block {
    std::uint64_t key = 0;
    std::array<Group, kBlockWords / kGroupWords> groups;
  };

  // Rotated rather than shifted, so that ids which are no multiple of 8 stay distinct.
  static std::uint64_t word_of(ObjectId id) { return std::rotr(id, 3); }
  static std::uint64_t key_of(ObjectId id) { return word_of(id) / kBlockWords + 1; }
  static std::size_t group_of(ObjectId id) { return word_of(id) % kBlockWords / kGroupWords; }
  static std::uint32_t bit_of(ObjectId id) { return std::uint32_t{1} << word_of(id) % kGroupWords; }

  Block* block_with(std::uint64_t key);

  std::vector<LargeArray<Block>> blocks_;
  std::span<Block> room_;  // What is left of the last of them.
  std::mutex adding_;
  IdMap<Block*> by_key_;
  std::vector<Block*> in_order_;
  // The same as `by_key_` without hashing, for as many keys from the first as are worth their room.
  std::vector<const Block*> by_offset_;
  std::uint64_t first_key_ = 0;
  std::size_t count_ = 0;
};

}  // namespace dumpsleuth
