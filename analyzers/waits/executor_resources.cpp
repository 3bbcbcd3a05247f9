#include "analyzers/waits/executor_resources.h"

#include "analyzers/java/names.h"

namespace dumpsleuth {

ResourceIndex ExecutorResources::resource_of(std::size_t executor) {
  if (added_[executor]) return *added_[executor];
  const Executor& pool = executors_[executor];
  const auto size = static_cast<std::int64_t>(pool.workers.size());
  Resource resource{.kind = ResourceKind::Executor,
                    .type = without_generated_parts(simple_name(pool.object.class_name())),
                    .label = "a worker of " + scene_.names_of(pool.workers),
                    .object = pool.object.id(),
                    .may_free = !pool.workers_known || size < pool.core_size,
                    .capacity = size,
                    .in_use = size};
  for (const ThreadIndex worker : pool.workers) resource.holds.push_back({.thread = worker});

  // Beyond its core size an executor grows only when its queue refuses a task.
  constexpr std::int64_t kUnbounded = 0x7FFF'FFFF;
  const bool queue_can_refuse = pool.queue["capacity"].integer().value_or(0) != kUnbounded || pool.queue["parent"];
  if (size < pool.max_size && queue_can_refuse && !pool.object.is_a("ScheduledThreadPoolExecutor")) {
    resource.doubts.push_back(
        {"The executor would add a worker if its queue filled up.", std::string(kTakeThreadDumps)});
  }
  added_[executor] = graph_.add(std::move(resource));
  return *added_[executor];
}

}  // namespace dumpsleuth
