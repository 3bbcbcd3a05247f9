#include "analyzers/waits/wakers/producers.h"

#include <unordered_set>
#include <utility>

#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

constexpr std::string_view kCompletableFuture = "java.util.concurrent.CompletableFuture";
constexpr std::string_view kForkJoinTask = "java.util.concurrent.ForkJoinTask";

// Whether a scheduled completion is among the future's dependents.
bool has_canceller(const JavaObject& future) {
  constexpr int kMostDependents = 1'000;
  JavaObject dependent = future["stack"];
  for (int count = 0; dependent && count < kMostDependents; ++count, dependent = dependent["next"]) {
    if (dependent["fn"].is_a("CompletableFuture$Canceller")) return true;
  }
  return false;
}

}  // namespace

JavaObject jdk_future_awaited(const Scene& scene, const Thread& thread) {
  if (thread.blocker.is_a("FutureTask")) return thread.blocker;
  const std::size_t frames = thread.reading.caller;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::string_view type = thread.stack[frame].class_name;
    if (type != kCompletableFuture && type != kForkJoinTask) continue;
    for (const JavaObject& local : scene.locals(thread, frame, frame)) {
      if (local.is_a(type)) return local;
    }
  }
  return {};
}

bool is_done(const JavaObject& jdk_future) {
  return (jdk_future.is_a(kCompletableFuture) && jdk_future["result"]) ||
         (jdk_future.is_a("FutureTask") && jdk_future["state"].integer() > 0) ||
         (jdk_future.is_a(kForkJoinTask) && jdk_future["status"].integer().value_or(0) < 0);
}

// A stage that runs has cleared its fields, and keeps the future that it will complete in a local.
void ProducerFinder::index_running() {
  for (ThreadIndex index = 0; index < scene_.threads.size(); ++index) {
    const Thread& thread = scene_.threads[index];
    for (std::size_t frame = thread.reading.caller; frame < thread.stack.size(); ++frame) {
      const Frame& call = thread.stack[frame];
      if (call.class_name == kForkJoinTask && call.method == "doExec") index_fork_join_task(index, frame);
      if (!is_stage(call.class_name) || (call.method != "run" && call.method != "tryFire")) continue;
      for (const JavaObject& local : scene_.locals(thread, frame, frame)) {
        const JavaObject future = is_stage(local.class_name()) ? local["dep"] : local;
        if (future.is_a(kCompletableFuture) && future["result"].is_null()) computed_by_.emplace(future.id(), index);
      }
    }
  }
}

// A part of a parallel stream holds up every task above it.
void ProducerFinder::index_fork_join_task(ThreadIndex thread, std::size_t frame) {
  constexpr int kMostCompleters = 64;
  for (JavaObject task : scene_.locals(scene_.threads[thread], frame, frame)) {
    for (int depth = 0; task.is_a(kForkJoinTask) && depth < kMostCompleters; ++depth, task = task["completer"]) {
      computed_by_.emplace(task.id(), thread);
    }
  }
}

void ProducerFinder::index_stages() {
  for (const ObjectId stage : objects_with(*scene_.sieve, {"dep", "src", "executor"}).items) {
    if (const JavaObject future = JavaObject(*scene_.sieve, stage)["dep"]) stages_.emplace(future.id(), stage);
  }
}

bool ProducerFinder::add_direct(const JavaObject& future, Producers& producers) {
  const std::size_t known = producers.threads.size();
  if (const std::optional<ThreadIndex> runner = scene_.thread_of(future["runner"]))
    producers.threads.push_back(*runner);
  for (auto [entry, end] = computed_by_.equal_range(future.id()); entry != end; ++entry)
    producers.threads.push_back(entry->second);
  if (producers.threads.size() > known) return true;
  const std::optional<std::size_t> executor = queued_.executor_of(future.id());
  if (executor) producers.executors.push_back(*executor);
  return executor.has_value();
}

Producers ProducerFinder::producers_of(const JavaObject& future) {
  if (!std::exchange(is_indexed_, true)) index_running();
  Producers producers{.is_done = is_done(future)};
  std::vector<JavaObject> pending{future};
  std::unordered_set<ObjectId> seen;
  while (!pending.empty()) {
    const JavaObject next = pending.back();
    pending.pop_back();
    if (!next || !seen.insert(next.id()).second || is_done(next)) continue;
    producers.has_deadline = producers.has_deadline || has_canceller(next);
    if (add_direct(next, producers) || !next.is_a(kCompletableFuture)) continue;

    if (!std::exchange(stages_indexed_, true)) index_stages();
    // With several stages, or one that takes either of two, any of them may complete it.
    if (stages_.count(next.id()) != 1) continue;
    const JavaObject stage = scene_.object(stages_.find(next.id())->second);
    const std::string_view name = simple_name(stage.class_name());
    if (stage["dep"].id() != next.id() || name.starts_with("CompletableFuture$Or") || name.ends_with("AnyOf")) continue;
    pending.push_back(stage["src"]);
    pending.push_back(stage["snd"]);
  }
  return producers;
}

}  // namespace dumpsleuth
