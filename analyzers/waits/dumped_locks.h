#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"
#include "analyzers/scene/lock_holders.h"

namespace dumpsleuth {

// Locks as the thread dump shows them, each with the holder that it names or lists.
class DumpedLocks {
 public:
  DumpedLocks(const Scene& scene, WaitGraph& graph) : scene_(scene), graph_(graph) {}

  // The lock that the thread's entry waits for, added to the graph on first use. Nothing when no holder is shown.
  std::optional<ResourceIndex> awaited_by(ThreadIndex waiter, ResourceKind kind);

 private:
  std::vector<ThreadIndex> holders_of(ThreadIndex waiter, const LockWait& wait);

  const Scene& scene_;
  WaitGraph& graph_;
  std::map<const ThreadDump*, LockHolders> holders_;  // Two dumps may number their locks in different ways.
  std::unordered_map<const DumpedThread*, ThreadIndex> by_entry_;
  std::map<std::pair<std::uint64_t, std::string_view>, ResourceIndex> added_;
};

// A lock of the class that a dump or a heap gives. `id` is 0 when unknown.
Resource lock_resource(ResourceKind kind, std::string_view class_name, std::uint64_t id);

}  // namespace dumpsleuth
