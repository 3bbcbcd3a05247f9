#pragma once

#include <map>
#include <string>
#include <tuple>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// Resources whose holder the evidence does not show. Waiters share one when they wait for the same object or, where
// no object is known, at the same place.
class UnownedResources {
 public:
  UnownedResources(const Scene& scene, WaitGraph& graph) : scene_(scene), graph_(graph) {}

  // `resource` is used if it is the first of its group. `id` is 0 when unknown.
  ResourceIndex add_waiter(ThreadIndex waiter, std::uint64_t id, Resource resource, Gap gap);

 private:
  const Scene& scene_;
  WaitGraph& graph_;
  std::map<std::tuple<ResourceKind, std::uint64_t, std::string_view, std::string_view, int>, ResourceIndex> added_;
};

}  // namespace dumpsleuth
