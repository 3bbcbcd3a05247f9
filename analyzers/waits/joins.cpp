#include "analyzers/java/names.h"
#include "analyzers/waits/waits.h"

// Waits for the end of a thread, or of all the workers of an executor, where the heap shows which.
namespace dumpsleuth {
namespace {

// The `this` of Thread.join or of awaitTermination.
JavaObject joined_by(const Scene& scene, const Thread& joiner) {
  for (std::size_t frame = 0; frame < joiner.reading.caller; ++frame) {
    const std::string_view method = joiner.stack[frame].method;
    if (!method.starts_with("join") && method != "awaitTermination") continue;
    for (const JavaObject& local : scene.locals(joiner, frame, frame)) {
      if (scene.thread_of(local) || local.is_a("ThreadPoolExecutor")) return local;
    }
  }
  return {};
}

}  // namespace

void add_joins(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::unordered_map<ObjectId, ResourceIndex> added;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    const bool joins = thread.activity() == Activity::Joining || thread.activity() == Activity::AwaitingExecutor;
    if (!joins || graph.active_wait(index) != nullptr) continue;
    const JavaObject joined = joined_by(scene, thread);
    // Joining oneself is a common way to keep a JVM alive.
    if (!joined || joined.id() == thread.object.id()) continue;
    if (!added.contains(joined.id())) {
      const std::optional<ThreadIndex> one = scene.thread_of(joined);
      std::vector<ThreadIndex> ending = one ? std::vector{*one} : workers_of(scene, joined).items;
      if (thread.is_idle()) std::erase_if(ending, [&](ThreadIndex other) { return scene.threads[other].is_idle(); });
      if (ending.empty()) continue;
      Resource resource{.kind = ResourceKind::ThreadExit,
                        .type = one ? "Thread.join" : "awaitTermination",
                        .object = joined.id(),
                        .needs_all = true};
      resource.add_holds(ending, Basis::Read);
      added.emplace(joined.id(), graph.add(std::move(resource)));
    }
    graph.add_wait(index, {.resource = added.at(joined.id()), .timed = thread.reading.timed});
  }
}

}  // namespace dumpsleuth
