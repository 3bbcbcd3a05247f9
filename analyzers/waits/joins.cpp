#include "analyzers/waits/locks.h"
#include "analyzers/waits/unowned.h"

namespace dumpsleuth {
namespace {

// The `this` of Thread.join.
std::optional<ThreadIndex> joined_thread(const Scene& scene, const Thread& joiner) {
  for (std::size_t frame = 0; frame < joiner.reading.caller; ++frame) {
    if (!joiner.stack[frame].method.starts_with("join")) continue;
    for (const JavaObject& local : scene.locals(joiner, frame, frame)) {
      if (const std::optional<ThreadIndex> thread = scene.thread_of(local)) return thread;
    }
  }
  return std::nullopt;
}

}  // namespace

void add_joins(const Scene& scene, WaitGraph& graph) {
  std::unordered_map<ThreadIndex, ResourceIndex> by_thread;
  UnownedResources unowned(scene, graph);
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (thread.activity() != Activity::Joining || graph.active_wait(index) != nullptr) continue;
    Resource resource{.kind = ResourceKind::ThreadExit, .type = "Thread.join", .label = "the end of a thread"};
    const std::optional<ThreadIndex> joined = joined_thread(scene, thread);
    if (!joined) {
      unowned.add_waiter(index, 0, std::move(resource),
                         {"A thread dump does not show which thread is joined.", scene.how_to_get(Need::Waits)});
      continue;
    }
    // Joining oneself is a common way to keep a JVM alive.
    if (*joined == index) continue;
    const auto [entry, is_new] = by_thread.try_emplace(*joined);
    if (is_new) {
      resource.label = "the end of " + scene.threads[*joined].name;
      resource.object = scene.threads[*joined].object.id();
      resource.holds.push_back({.thread = *joined});
      entry->second = graph.add(std::move(resource));
    }
    graph.add_wait(index, {.resource = entry->second, .timed = thread.reading.timed});
  }
}

}  // namespace dumpsleuth
