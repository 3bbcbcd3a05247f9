#include "analyzers/waits/wakers/queued_tasks.h"

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

template <typename Visit>
void unwrap_task(JavaObject task, Visit visit) {
  constexpr int kMostWrappers = 4;
  for (int depth = 0; task && depth < kMostWrappers; ++depth) {
    visit(task.id());
    if (is_stage(task.class_name())) visit(task["dep"].id());
    // What a lambda has captured is a task only if it is a future: it may as well be a service that all tasks share.
    const JavaObject captured = task["arg$1"];
    task = captured.is_a("FutureTask") ? captured : task.first_of({"callable.task", "task", "delegate", "runnable"});
  }
}

}  // namespace

bool is_stage(std::string_view class_name) { return simple_name(class_name).starts_with("CompletableFuture$"); }

std::optional<std::size_t> QueuedTasks::executor_of(ObjectId task) {
  if (!places_) {
    places_.emplace();
    is_recorded_.resize(executors_.size());
    for (std::size_t index = 0; index < executors_.size(); ++index) {
      for (const JavaObject& queued : queued_tasks(executors_[index], {*scene_.sieve, executors_[index].queue.id()})) {
        unwrap_task(queued, [&](ObjectId id) { places_->try_emplace(id, Place{index, queued.id()}); });
      }
    }
  }
  const auto found = places_->find(task);
  if (found == places_->end()) return std::nullopt;
  // Read again, so that a summary has the queue and this one task of it.
  const auto [executor, outermost] = found->second;
  if (scene_.heap != scene_.sieve) {
    if (!is_recorded_[executor]) queued_tasks(executors_[executor], executors_[executor].queue);
    is_recorded_[executor] = true;
    unwrap_task(scene_.object(outermost), [](ObjectId) {});
  }
  return executor;
}

}  // namespace dumpsleuth
