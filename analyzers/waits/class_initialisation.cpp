#include <algorithm>
#include <map>

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"
#include "analyzers/waits/waits.h"

namespace dumpsleuth {
namespace {

// Each waiter may have a list of its own, so their length is bounded.
constexpr std::size_t kMostPossibleHolders = 100;

using Initialisers = std::multimap<std::string_view, ThreadIndex>;  // By the class whose <clinit> the thread runs.

Initialisers find_initialisers(const Scene& scene) {
  Initialisers initialisers;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    for (const Frame& frame : scene.threads[index].stack) {
      if (frame.method == "<clinit>") initialisers.emplace(frame.class_name, index);
    }
  }
  return initialisers;
}

std::string_view awaited_class(const Thread& thread) { return thread.dumped_wait()->lock.class_name; }

// When the dump does not name the class, or no stack shows its <clinit>: a thread that has begun a subclass and waits
// for its superclass has no frame to show for it. The holder is one of these.
std::vector<Hold> possible_holders(const Scene& scene, ThreadIndex waiter, const Initialisers& initialisers,
                                   std::span<const ThreadIndex> waiters) {
  std::vector<ThreadIndex> threads;
  for (const auto& [class_name, thread] : initialisers) {
    if (threads.size() == kMostPossibleHolders) break;
    threads.push_back(thread);
  }
  const std::string_view class_name = awaited_class(scene.threads[waiter]);
  const bool is_alone = std::all_of(threads.begin(), threads.end(), [&](ThreadIndex t) { return t == waiter; });
  for (const ThreadIndex other : waiters) {
    if (threads.size() == kMostPossibleHolders || (class_name.empty() && !is_alone)) break;
    if (class_name.empty() || awaited_class(scene.threads[other]) != class_name) threads.push_back(other);
  }
  sort_unique(threads);
  std::vector<Hold> holds;
  for (const ThreadIndex thread : threads) {
    if (thread != waiter) holds.push_back({thread, Basis::Derived});
  }
  return holds;
}

}  // namespace

void add_class_initialisation(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::vector<ThreadIndex> waiters;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    if (scene.threads[index].activity() == Activity::AwaitingClass) waiters.push_back(index);
  }
  if (waiters.empty()) return;
  const Initialisers initialisers = find_initialisers(scene);

  std::map<std::string_view, ResourceIndex> by_class;
  for (const ThreadIndex waiter : waiters) {
    const std::string_view name = awaited_class(scene.threads[waiter]);
    if (const auto known = by_class.find(name); known != by_class.end()) {
      graph.add_wait(waiter, {.resource = known->second});
      continue;
    }
    Resource resource{.kind = ResourceKind::ClassInit, .type = std::string(simple_name(name))};
    for (auto [entry, end] = initialisers.equal_range(name); entry != end; ++entry) {
      if (entry->second != waiter) resource.holds.push_back({entry->second, Basis::Read});
    }
    if (resource.holds.empty()) {
      resource.holds = possible_holders(scene, waiter, initialisers, waiters);
      const bool are_all = scene.shows_every_thread() && initialisers.size() + waiters.size() <= kMostPossibleHolders;
      if (!scene.threads[waiter].history.seen_twice || !are_all) {
        resource.gaps.insert(Gap::InitialiserUnknown);
      }
    }
    resource.may_free = resource.holders_unknown = resource.holds.empty();
    const ResourceIndex index = graph.add(std::move(resource));
    if (!name.empty()) by_class.emplace(name, index);
    graph.add_wait(waiter, {.resource = index});
  }
}

}  // namespace dumpsleuth
