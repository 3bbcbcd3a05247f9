#include "analyzers/memory/object_numbers.h"

#include <algorithm>
#include <atomic>

namespace dumpsleuth {

ObjectNumbers::Block* ObjectNumbers::block_with(std::uint64_t key) {
  constexpr std::size_t kMostBlocksAtOnce = 4096;
  const std::lock_guard lock(adding_);
  Block* block = by_key_.value_or(key, nullptr);
  if (block != nullptr) return block;
  if (room_.empty()) room_ = blocks_.emplace_back(std::clamp<std::size_t>(in_order_.size(), 16, kMostBlocksAtOnce));
  block = in_order_.emplace_back(room_.data());
  room_ = room_.subspan(1);
  block->key = key;
  by_key_.add(key, block);
  return block;
}

void ObjectNumbers::add(std::span<const HeapPart::Object> objects) {
  std::array<Block*, 1024> recent{};
  for (auto object = objects.begin(); object != objects.end();) {
    const ObjectId first = object->id;
    std::uint32_t present = 0;
    for (; object != objects.end() && word_of(object->id) / kGroupWords == word_of(first) / kGroupWords; ++object) {
      present |= bit_of(object->id);
    }
    Block*& block = recent[key_of(first) % recent.size()];
    if (block == nullptr || block->key != key_of(first)) block = block_with(key_of(first));
    std::atomic_ref(block->groups[group_of(first)].present).fetch_or(present, std::memory_order_relaxed);
  }
}

void ObjectNumbers::assign() {
  std::sort(in_order_.begin(), in_order_.end(), [](const Block* a, const Block* b) { return a->key < b->key; });
  constexpr std::size_t kMostKeysPerBlock = 32;
  if (!in_order_.empty()) first_key_ = in_order_.front()->key;
  for (Block* block : in_order_) {
    if (const std::uint64_t offset = block->key - first_key_; offset < kMostKeysPerBlock * in_order_.size()) {
      by_offset_.resize(offset + 1);
      by_offset_[offset] = block;
    }
    for (Group& group : block->groups) {
      group.first = count_ + 1;
      count_ += count_bits(group.present);
    }
  }
}

ObjectId ObjectNumbers::object(Node node) const {
  const auto starts_by = [&](const Group& group) { return group.first <= node; };
  const Block& block = **std::prev(std::partition_point(
      in_order_.begin(), in_order_.end(), [&](const Block* candidate) { return starts_by(candidate->groups[0]); }));
  const auto group = std::prev(std::partition_point(block.groups.begin(), block.groups.end(), starts_by));
  std::uint32_t present = group->present;
  for (Node skipped = group->first; skipped < node; ++skipped) present &= present - 1;
  const std::uint64_t word = (group - block.groups.begin()) * kGroupWords + std::countr_zero(present);
  return std::rotl((block.key - 1) * kBlockWords + word, 3);
}

}  // namespace dumpsleuth
