#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "analyzers/model/scene.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// Locks as the thread dump shows them, each with the holder that it names or lists.
class DumpedLocks {
 public:
  DumpedLocks(const Scene& scene, WaitGraph& graph);

  // The lock that the thread's entry waits for, added to the graph on first use. Nothing when no holder is shown.
  std::optional<ResourceIndex> awaited_by(ThreadIndex waiter, ResourceKind kind);

 private:
  using Key = std::pair<std::uint64_t, std::string_view>;  // Identity hashes collide, so the class counts too.

  std::vector<Hold> holds_on(ThreadIndex waiter, const LockWait& wait, bool is_monitor) const;

  const Scene& scene_;
  WaitGraph& graph_;
  std::multimap<Key, std::pair<ThreadIndex, const HeldLock*>> held_;
  std::multimap<std::string_view, ThreadIndex> by_name_;
  std::map<std::int64_t, ThreadIndex> by_id_;
  std::map<Key, ResourceIndex> added_;
};

// "Account monitor <0xffd419a8>", "ReentrantLock <0xffd1d778>". `id` is left out when 0.
Resource lock_resource(ResourceKind kind, std::string_view class_name, std::uint64_t id);

}  // namespace dumpsleuth
