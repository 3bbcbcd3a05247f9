#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Objects that belong to no one thread, even when only one reaches them.
class Barriers {
 public:
  Barriers(const Scene& scene, std::span<const Pool> pools);

  // A pool, one of its parts, or its record of a loan.
  bool is_pool_part(ObjectId id) const { return pool_parts_.contains(id); }
  // The static field that has the object, if one does.
  const Reference* static_reference_to(ObjectId id) const;
  // A thread, class, class loader or executor; also a string, which leads nowhere.
  bool has_closed_class(ObjectId id) const;

  bool stops_search(ObjectId id) const {
    return is_pool_part(id) || static_reference_to(id) != nullptr || has_closed_class(id);
  }

 private:
  const Heap& heap_;
  std::unordered_set<ObjectId> pool_parts_;
  std::vector<Reference> statics_;  // Ordered by `to`.
  mutable std::unordered_map<const HeapClass*, bool> closed_classes_;
};

// Weak and soft references and finalizer queues hold nothing.
inline bool is_weak(const Reference& reference) {
  return reference.field == "referent" || reference.field == "discovered";
}

}  // namespace dumpsleuth
