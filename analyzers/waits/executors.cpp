#include "analyzers/waits/executors.h"

#include <algorithm>

#include "analyzers/java/collections.h"

namespace dumpsleuth {

std::vector<Executor> find_executors(const Scene& scene) {
  std::vector<Executor> executors;
  if (scene.heap == nullptr) return executors;
  for (const ObjectId id : objects_with(*scene.sieve, {"workQueue", "workers", "corePoolSize"}).items) {
    const auto is_empty = [&](std::string_view field) {
      return elements_of(JavaObject(*scene.sieve, id)[field], 1).items.empty();
    };
    if (is_empty("workQueue") || is_empty("workers")) continue;
    const JavaObject object = scene.object(id);
    elements_of(object["workQueue"], 1);  // So that a summary shows it too.
    const Listing<JavaObject> workers = elements_of(object["workers"]);
    Executor executor{.object = object,
                      .queue = object["workQueue"],
                      .core_size = object["corePoolSize"].integer().value_or(0),
                      .max_size = object["maximumPoolSize"].integer().value_or(0)};
    for (const JavaObject& worker : workers.items) {
      if (const auto thread = scene.thread_of(worker["thread"])) executor.workers.push_back(*thread);
    }
    std::sort(executor.workers.begin(), executor.workers.end());
    executor.workers_known = workers.complete && executor.workers.size() == workers.items.size();
    if (!executor.workers.empty()) executors.push_back(std::move(executor));
  }
  return executors;
}

}  // namespace dumpsleuth
