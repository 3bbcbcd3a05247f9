#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "analyzers/model/pool.h"
#include "parsers/id_map.h"

namespace dumpsleuth {

// Objects that belong to no one thread, even when only one reaches them. Safe to ask concurrently.
class Barriers {
 public:
  Barriers(const Scene& scene, std::span<const Pool> pools);

  // A pool, one of its parts, or its record of a loan.
  bool is_pool_part(ObjectId id) const { return pool_parts_.contains(id); }
  // The static field that has the object, if one does.
  const Reference* static_reference_to(ObjectId id) const { return static_by_target_.value_or(id, nullptr); }
  // A thread, class, class loader or executor; also a string or a place in a lock's queue, which lead nowhere else.
  bool has_closed_class(ObjectId id) const;

  bool stops_search(ObjectId id) const {
    return is_pool_part(id) || static_reference_to(id) != nullptr || has_closed_class(id);
  }

 private:
  enum class Closure : std::uint8_t { Unknown, Open, Closed };

  const Heap& heap_;
  IdMap<bool> pool_parts_;
  std::vector<Reference> statics_;
  IdMap<const Reference*> static_by_target_;
  mutable std::vector<std::atomic<Closure>> closures_;  // By class.
};

// Weak and soft references and finalizer queues hold nothing.
inline bool is_weak(const Reference& reference) {
  return reference.field == "referent" || reference.field == "discovered";
}

}  // namespace dumpsleuth
