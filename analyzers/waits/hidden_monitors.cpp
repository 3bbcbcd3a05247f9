#include <map>

#include "analyzers/java/frames.h"
#include "analyzers/waits/waits.h"

// Before JDK 25 a list of virtual threads shows no states or monitors. A thread that stays at one line there is likely
// to be blocked, by another that has stopped further on in the same method.
namespace dumpsleuth {

void guess_hidden_monitors(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  WaitGraph& graph = investigation.graph;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<ThreadIndex>> by_method;
  for (const ThreadIndex index : scene.threads_where([](const Thread& thread) {
         return thread.reading.reason == Reason::StateNotShown && thread.history.lasts();
       })) {
    const Frame& top = scene.threads[index].stack.front();
    by_method[{top.class_name, top.method}].push_back(index);
  }
  // Each costs a look at every stack.
  constexpr std::size_t kMostMonitors = 20;
  if (by_method.size() > kMostMonitors) return;
  for (const auto& entry : by_method) {
    const Frame& top = scene.threads[entry.second.front()].stack.front();
    const std::vector<ThreadIndex> inside = scene.threads_where([&](const Thread& thread) {
      return thread.history.lasts() && !thread.stack.empty() &&
             has_call(thread.stack.subspan(1), {{top.class_name, top.method}});
    });
    if (inside.size() != 1) continue;
    Resource monitor{.kind = ResourceKind::Monitor, .site = top, .gaps = {Gap::MonitorOwnerUnknown}};
    monitor.add_holds(inside, Basis::Guessed);
    const ResourceIndex index = graph.add(std::move(monitor));
    for (const ThreadIndex waiter : entry.second) {
      if (waiter != inside.front()) graph.add_wait(waiter, {.resource = index});
    }
  }
}

}  // namespace dumpsleuth
