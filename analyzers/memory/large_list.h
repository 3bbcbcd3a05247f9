#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "parsers/large_array.h"

namespace dumpsleuth {

// A stack or a queue that may grow to an entry per object of a heap. It never copies, and takes memory as it grows.
template <typename T>
class LargeList {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) { return blocks_[index / kBlockItems][index % kBlockItems]; }
  const T& operator[](std::size_t index) const { return blocks_[index / kBlockItems][index % kBlockItems]; }
  T& back() { return (*this)[size_ - 1]; }

  void push_back(T item) {
    if (size_ == room_) [[unlikely]] {
      blocks_.emplace_back(kBlockItems);
      room_ += kBlockItems;
    }
    (*this)[size_++] = item;
  }
  void pop_back() { --size_; }

  // For a queue, which is read once and in order.
  T take(std::size_t index) {
    if (index % kBlockItems == 0 && index > 0) [[unlikely]]
      blocks_[index / kBlockItems - 1] = {};
    return (*this)[index];
  }

 private:
  static constexpr std::size_t kBlockItems = std::bit_floor((std::size_t{4} << 20) / sizeof(T));

  std::vector<LargeArray<T>> blocks_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

// std::popcount is a call to a library unless the build targets a recent processor.
inline std::uint32_t count_bits(std::uint64_t bits) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("popcnt")) [[likely]] {
    asm volatile("popcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
  }
#endif
  bits -= (bits >> 1) & 0x5555'5555'5555'5555;
  bits = (bits & 0x3333'3333'3333'3333) + ((bits >> 2) & 0x3333'3333'3333'3333);
  return (((bits + (bits >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101) >> 56;
}

// A flag per object of a heap.
class Flags {
 public:
  Flags() = default;
  explicit Flags(std::size_t size) : words_(size / 64 + 1) {}

  bool operator[](std::size_t index) const { return (words_[index / 64] >> index % 64 & 1) != 0; }
  void set(std::size_t index) { words_[index / 64] |= std::uint64_t{1} << index % 64; }

  // Counts the flags, after which `set_up_to` works.
  std::uint32_t count() {
    before_ = LargeArray<std::uint32_t>(words_.size());
    std::uint32_t total = 0;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      before_[word] = std::exchange(total, total + count_bits(words_[word]));
    }
    return total;
  }
  // How many are set, this one included.
  std::uint32_t set_up_to(std::size_t index) const {
    return before_[index / 64] + count_bits(words_[index / 64] << (63 - index % 64));
  }
  [[gnu::always_inline]] void prefetch_flag(std::size_t index) const { __builtin_prefetch(&words_[index / 64]); }
  [[gnu::always_inline]] void prefetch(std::size_t index) const {
    __builtin_prefetch(&before_[index / 64]);
    prefetch_flag(index);
  }

  // Calls `visit(index)` for those that are set, in order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
    }
  }
  // The same for the others below `size`.
  template <typename Visit>
  void for_each_unset(std::size_t size, Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = ~words_[word]; bits != 0; bits &= bits - 1) {
        if (const std::size_t index = word * 64 + std::countr_zero(bits); index < size) visit(index);
      }
    }
  }

 private:
  LargeArray<std::uint64_t> words_;
  LargeArray<std::uint32_t> before_;
};

}  // namespace dumpsleuth
