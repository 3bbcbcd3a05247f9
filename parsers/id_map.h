#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace dumpsleuth {

// Spreads ids, whose low bits are mostly zero, over the high bits of the result.
constexpr std::uint64_t scatter(std::uint64_t id) { return id * 0x9E37'79B9'7F4A'7C15; }

// A hash table from ids to small values, flat because it is asked once per object of a heap. Id 0 is never a key.
template <typename T>
class IdMap {
 public:
  IdMap() : IdMap(0) {}
  explicit IdMap(std::size_t expected)
      : slots_(std::bit_ceil(expected * 2 + 2)), shift_(std::countl_zero(std::uint64_t{slots_.size()}) + 1) {}

  // Keeps the first value given for an id.
  void add(std::uint64_t id, T value) {
    if (id == 0 || find(id) != nullptr) return;
    if (++size_ * 2 > slots_.size()) grow();
    slots_[position(id)] = {id, value};
  }

  // Sets the value, and returns the one that the id had, or else T{}.
  T exchange(std::uint64_t id, T value) {
    Slot& slot = slots_[position(id)];
    if (slot.id != 0) return std::exchange(slot.value, value);
    add(id, value);
    return {};
  }

  const T* find(std::uint64_t id) const {
    const Slot& slot = slots_[position(id)];
    return slot.id != 0 ? &slot.value : nullptr;
  }

  bool contains(std::uint64_t id) const { return find(id) != nullptr; }

  // For an id that will be looked up soon.
  void prefetch(std::uint64_t id) const { __builtin_prefetch(&slots_[scatter(id) >> shift_]); }

  T value_or(std::uint64_t id, T otherwise) const {
    const T* found = find(id);
    return found != nullptr ? *found : otherwise;
  }

 private:
  struct Slot {
    std::uint64_t id = 0;
    T value{};
  };

  std::size_t position(std::uint64_t id) const {
    std::size_t at = scatter(id) >> shift_;
    while (slots_[at].id != id && slots_[at].id != 0) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.id != 0) slots_[position(slot.id)] = slot;
    }
  }

  std::vector<Slot> slots_;
  int shift_;
  std::size_t size_ = 0;
};

}  // namespace dumpsleuth
