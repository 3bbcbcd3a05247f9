#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzers/memory/labels.h"

namespace dumpsleuth {

struct ReferringObject {
  std::optional<ObjectLabel> from;  // Nothing for a GC root. For a local, its thread.
  std::string via;                  // The field, or the kind of root.
  std::size_t more_alike = 0;       // How many of this class and field follow, but are left out.
};

struct ObjectReferrers {
  ObjectLabel object;
  // Garbage included. Those of one class and field stand together, the rarest first, as that is often the owner.
  Listing<ReferringObject> referrers;
};

// Who points at each of the objects, with at most `most` of a kind.
std::vector<ObjectReferrers> find_referrers(const Heap& heap, std::span<const ObjectId> objects, std::size_t most);

}  // namespace dumpsleuth
