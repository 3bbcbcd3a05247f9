#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "analyzers/model/scene.h"

namespace dumpsleuth {

// What refers to some objects. Each fetch costs a pass over the heap, so many searches share one table.
class ReferrerTable {
 public:
  struct Entry {
    std::vector<Reference> references;
    bool is_complete = false;
    bool is_hub = false;  // So much refers to it that it leads everywhere, so its referrers are left out.
  };

  // `room` is for references, over all fetches.
  ReferrerTable(const Scene& scene, std::size_t room) : scene_(scene), room_(room) {}

  // Returns false, and adds nothing, when the room is used up.
  bool fetch(std::vector<ObjectId> objects);
  const Entry& at(ObjectId object) const { return entries_.at(object); }

 private:
  const Scene& scene_;
  std::size_t room_;
  std::unordered_map<ObjectId, Entry> entries_;
};

}  // namespace dumpsleuth
