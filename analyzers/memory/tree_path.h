#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "analyzers/memory/spanning_tree.h"

namespace dumpsleuth {

// The vertices from the root to the latest of a walk in depth-first order. It may have millions, so each is one bit.
class TreePath {
 public:
  explicit TreePath(Vertex count) : bits_(count / 64 + 1), words_{0} { bits_[0] = 1; }

  // `parent` must be on the path, and `vertex` higher than all that are.
  void step(Vertex parent, Vertex vertex) {
    for (; words_.back() > parent / 64; words_.pop_back()) bits_[words_.back()] = 0;
    bits_[parent / 64] &= ~std::uint64_t{0} >> (63 - parent % 64);
    if (words_.back() != vertex / 64) words_.push_back(vertex / 64);
    bits_[vertex / 64] |= std::uint64_t{1} << vertex % 64;
  }

  // The highest on the path that is not above `vertex`, which is their common ancestor.
  Vertex last_up_to(Vertex vertex) const {
    if (const std::uint64_t near = bits_[vertex / 64] << (63 - vertex % 64)) return vertex - std::countl_zero(near);
    const Vertex word = *std::prev(std::ranges::lower_bound(words_, vertex / 64));
    return word * 64 + 63 - std::countl_zero(bits_[word]);
  }

  [[gnu::always_inline]] void prefetch(Vertex vertex) const { __builtin_prefetch(&bits_[vertex / 64]); }

 private:
  LargeArray<std::uint64_t> bits_;
  std::vector<Vertex> words_;  // Those that are not zero, in order.
};

}  // namespace dumpsleuth
