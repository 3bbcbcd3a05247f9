#include "analyzers/memory/object_numbers.h"

#include <algorithm>

namespace dumpsleuth {

bool ObjectNumbers::add(ObjectId id) {
  Block* block = by_key_.value_or(key_of(id), nullptr);
  if (block == nullptr) {
    block = in_order_.emplace_back(&blocks_.emplace_back());
    block->key = key_of(id);
    by_key_.add(block->key, block);
  }
  std::uint32_t& present = block->groups[group_of(id)].present;
  return (std::exchange(present, present | bit_of(id)) & bit_of(id)) == 0;
}

void ObjectNumbers::assign() {
  std::sort(in_order_.begin(), in_order_.end(), [](const Block* a, const Block* b) { return a->key < b->key; });
  for (Block* block : in_order_) {
    for (Group& group : block->groups) {
      group.first = count_ + 1;
      count_ += std::popcount(group.present);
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
