#include "analyzers/model/wait_graph.h"

#include <algorithm>

#include "analyzers/model/words_of.h"

namespace dumpsleuth {

std::string_view to_string(ResourceKind kind) {
  return word_for(kind, {"pool", "monitor", "lock", "read-write-lock", "semaphore", "class-initialisation",
                         "database-lock", "executor", "carriers", "thread-exit", "future", "signal", "queue"});
}

void Resource::add_holds(std::span<const ThreadIndex> threads, Basis basis) {
  for (const ThreadIndex thread : threads) holds.push_back({thread, basis});
}

bool Resource::is_guessed() const {
  return std::ranges::any_of(holds, [](const Hold& hold) { return hold.basis == Basis::Guessed; });
}

ResourceIndex WaitGraph::add(Resource resource) {
  resources.push_back(std::move(resource));
  return resources.size() - 1;
}

void WaitGraph::add_wait(ThreadIndex thread, const Wait& wait) {
  waits[thread].push_back(wait);
  if (!wait.is_passive) resources[wait.resource].waiters.push_back(thread);
}

const Wait* WaitGraph::active_wait(ThreadIndex thread) const {
  const auto found = std::ranges::find(waits[thread], false, &Wait::is_passive);
  return found != waits[thread].end() ? &*found : nullptr;
}

const Resource* WaitGraph::awaited_by(ThreadIndex thread) const {
  const Wait* wait = active_wait(thread);
  return wait != nullptr ? &resources[wait->resource] : nullptr;
}

std::vector<bool> WaitGraph::holders_of(const std::vector<bool>& chosen) const {
  std::vector<bool> holds(waits.size());
  for (ResourceIndex index = 0; index < resources.size(); ++index) {
    if (!chosen[index]) continue;
    for (const Hold& hold : resources[index].holds) holds[hold.thread] = true;
  }
  return holds;
}

}  // namespace dumpsleuth
