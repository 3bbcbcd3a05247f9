#pragma once

#include <cstdint>
#include <vector>

#include "analyzers/memory/object_graph.h"

namespace dumpsleuth {

// How much memory some objects take.
struct Amount {
  std::uint64_t objects = 0;
  std::uint64_t bytes = 0;
  std::uint64_t native_bytes = 0;  // Outside the heap, behind direct buffers.

  Amount& operator+=(const Amount& more) {
    objects += more.objects;
    bytes += more.bytes;
    native_bytes += more.native_bytes;
    return *this;
  }
  Amount operator-(const Amount& less) const {
    return {objects - less.objects, bytes - less.bytes, native_bytes - less.native_bytes};
  }
};

// An object's class and size, which it shares with many others.
struct ObjectShape {
  const HeapClass* type = nullptr;        // Null when unknown.
  const HeapClass* represents = nullptr;  // For a Class object.
  Amount amount;
};

// The shape of the object at each position of a tree, in four bytes each. Position 0 is the root, which takes no
// memory.
class Shapes {
 public:
  // Costs a pass over the heap. `positions` is by node, and 0 for an object that is not in the tree.
  Shapes(const ObjectGraph& objects, const LargeArray<std::uint32_t>& positions, std::size_t count);

  const ObjectShape& operator[](std::size_t position) const { return shapes_[indexes_[position]]; }
  // Of the objects that are not in the tree.
  const Amount& left_out() const { return left_out_; }

  // Gives each position after the root's the number `label(position, shape, labels)`, in order and in the memory that
  // the shapes took. `labels` has those of the earlier positions, and 0 for the root.
  template <typename Label>
  LargeArray<std::uint32_t> relabel(Label label) && {
    for (std::uint32_t position = 1; position < indexes_.size(); ++position) {
      indexes_[position] = label(position, (*this)[position], indexes_);
    }
    return std::move(indexes_);
  }

 private:
  std::vector<ObjectShape> shapes_;
  LargeArray<std::uint32_t> indexes_;
  Amount left_out_;
};

}  // namespace dumpsleuth
