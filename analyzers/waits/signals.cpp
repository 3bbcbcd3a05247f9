#include <functional>
#include <map>

#include "analyzers/java/names.h"
#include "analyzers/scene/application.h"
#include "analyzers/waits/unowned.h"
#include "analyzers/waits/waits.h"
#include "analyzers/waits/wakers/crowd_search.h"
#include "analyzers/waits/wakers/producers.h"

// Futures of any library, latches, conditions and queues. They record no owner, so a heap is searched for whoever could
// end the wait.
namespace dumpsleuth {
namespace {

ResourceKind kind_of_signal(Activity activity) {
  switch (activity) {
    case Activity::AwaitingFuture:
      return ResourceKind::Future;
    case Activity::Joining:
    case Activity::AwaitingExecutor:
      return ResourceKind::ThreadExit;
    case Activity::Taking:
    case Activity::Putting:
      return ResourceKind::Queue;
    default:
      return ResourceKind::Signal;
  }
}

// The class whose method the caller chose to wait in.
Resource signal_resource(const Thread& thread) {
  const auto is_of_use = [](const Frame& frame) {
    return frame.class_name.starts_with("java.util.concurrent.") &&
           frame.class_name.find(".locks.") == std::string_view::npos && !frame.class_name.ends_with(".ForkJoinPool");
  };
  const Stack jdk = thread.jdk_frames();
  const auto outermost = std::find_if(jdk.rbegin(), jdk.rend(), is_of_use);
  const Stack client = client_frames(thread);
  std::string_view type;
  if (!client.empty()) type = client.front().class_name;
  if (outermost != jdk.rend() && jdk.size() < thread.stack.size()) type = outermost->class_name;
  return {.kind = kind_of_signal(thread.activity()),
          .type = std::string(simple_name(without_trailing_number(type).ends_with('$') ? outer_class(type) : type))};
}

Awaited awaited_by(const Scene& scene, ThreadIndex index) {
  const Thread& thread = scene.threads[index];
  if (const JavaObject future = jdk_future_awaited(scene, thread)) return {index, {future.id()}};
  // Each party parks on a node of its own.
  if (thread.blocker.is_a("Phaser$QNode") && thread.blocker["phaser"]) return {index, {thread.blocker["phaser"].id()}};
  if (thread.blocker) return {index, {thread.blocker.id()}};
  // Object.wait and a bare park name no object, so it is among the innermost locals.
  const LockWait* wait = thread.dumped_wait();
  Awaited awaited{.waiter = index, .is_exact = false};
  for (const JavaObject& local : scene.locals(thread, 0, thread.reading.caller)) {
    if (wait != nullptr && !wait->lock.class_name.empty() && local.class_name() == wait->lock.class_name) {
      return {index, {local.id()}};
    }
    if (!scene.thread_of(local) && !local.is_a("java.lang.Class") && !local.is_a("java.lang.String")) {
      awaited.objects.push_back(local.id());
    }
  }
  // A library's future may park in a helper of its own, which nothing else refers to.
  const Stack client = thread.activity() == Activity::AwaitingFuture ? client_frames(thread) : Stack();
  for (const JavaObject& local : scene.locals(thread, thread.reading.caller, thread.reading.caller + client.size())) {
    const bool is_future = !client.empty() && local.class_name() == outer_class(client.front().class_name);
    if (is_future && std::ranges::count(awaited.objects, local.id()) == 0) awaited.objects.push_back(local.id());
  }
  return awaited;
}

bool is_over(const Scene& scene, const Thread& thread) {
  return thread.mounting == Mounting::WantsCarrier ||
         (scene.heap != nullptr && is_done(jdk_future_awaited(scene, thread)));
}

class Signals {
 public:
  explicit Signals(Investigation& investigation)
      : investigation_(investigation),
        scene_(investigation.scene),
        graph_(investigation.graph),
        unowned_(scene_, graph_) {}

  void add(ThreadIndex waiter, const Wakers* wakers) {
    if (wakers == nullptr || !add_with_wakers(waiter, *wakers)) add_unowned(waiter, wakers);
  }

 private:
  bool add_with_wakers(ThreadIndex waiter, const Wakers& wakers) {
    const bool is_served = wakers.producers.empty() && wakers.executors.empty();
    const std::vector<ThreadIndex>& threads = is_served ? wakers.servers : wakers.producers;
    if (is_served && (threads.empty() || scene_.any(threads, std::mem_fn(&Thread::is_idle)))) return false;

    const Thread& thread = scene_.threads[waiter];
    const auto [entry, is_new] = added_.try_emplace({thread.stack.data(), threads, wakers.executors});
    if (is_new) {
      Resource resource = signal_resource(thread);
      resource.object = wakers.object;
      resource.site = thread.place;
      resource.gaps = {Gap::WakerInferred};
      resource.way = wakers.way;
      for (const ThreadIndex other : threads)
        resource.holds.push_back({.thread = other, .basis = Basis::Derived, .serves = is_served});
      for (const std::size_t executor : wakers.executors) {
        resource.behind.push_back(resource_of(investigation_.executors[executor], graph_));
      }
      entry->second = graph_.add(std::move(resource));
    }
    // A timer that is only inferred, and has not fired for so long, is hardly this wait's.
    const bool has_timer = wakers.has_timer && !thread.history.has_lasted(kHungSeconds);
    graph_.add_wait(waiter, {.resource = entry->second, .timed = thread.reading.timed || has_timer});
    return true;
  }

  Waker waker_of(const Thread& thread, const Wakers& wakers) const {
    if (wakers.is_on_socket) return Waker::Peer;
    if (!wakers.is_exhausted) return Waker::Unknown;
    return wakers.has_timer || thread.reading.timed ? Waker::Timer : Waker::Nobody;
  }

  void add_unowned(ThreadIndex waiter, const Wakers* wakers) {
    const Thread& thread = scene_.threads[waiter];
    const Gap gap = scene_.heap == nullptr ? Gap::WakerNeedsHeap : Gap::WakerNotInHeap;
    Resource& resource = graph_.resources[unowned_.add_waiter(waiter, 0, signal_resource(thread), gap)];
    resource.is_stranded = true;
    const Waker waker = wakers != nullptr ? waker_of(thread, *wakers) : Waker::Unknown;
    // Of the threads in one call, those that are still queued for a connection lead to no peer.
    const bool is_first = resource.waiters.size() == 1;
    if (is_first || (waker == Waker::Peer && !resource.peer)) {
      resource.waker = waker;
      if (wakers != nullptr) {
        resource.object = wakers->object;
        resource.peer = wakers->peer;
        resource.way = wakers->way;
      }
    } else if (resource.waker != waker && resource.waker != Waker::Peer) {
      resource.waker = Waker::Unknown;
    }
  }

  Investigation& investigation_;
  const Scene& scene_;
  WaitGraph& graph_;
  UnownedResources unowned_;
  std::map<std::tuple<const Frame*, std::vector<ThreadIndex>, std::vector<std::size_t>>, ResourceIndex> added_;
};

}  // namespace

void add_signals(Investigation& investigation) {
  const Scene& scene = investigation.scene;
  std::vector<ThreadIndex> waiters;
  std::vector<Awaited> awaited;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const Thread& thread = scene.threads[index];
    if (!thread.reading.is_suspended() || thread.is_idle() || thread.history.is_passing ||
        investigation.graph.active_wait(index) != nullptr || is_over(scene, thread)) {
      continue;
    }
    waiters.push_back(index);
    // What wakes a joiner is the JVM itself, and what ends a pause is the clock.
    const bool is_searched = scene.heap != nullptr && kind_of_signal(thread.activity()) != ResourceKind::ThreadExit &&
                             !thread.reading.retries;
    if (is_searched) awaited.push_back(awaited_by(scene, index));
  }
  const std::vector<Wakers> wakers = search_wakers_of_crowds(investigation, awaited, SearchDepth::Far);
  Signals signals(investigation);
  std::size_t next = 0;
  for (const ThreadIndex waiter : waiters) {
    const bool was_searched = next < awaited.size() && awaited[next].waiter == waiter;
    signals.add(waiter, was_searched ? &wakers[next++] : nullptr);
  }
}

}  // namespace dumpsleuth
