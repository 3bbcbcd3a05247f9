#include "analyzers/scene/heap_threads.h"

#include <array>
#include <unordered_map>
#include <utility>

#include "parsers/large_array.h"
#include "parsers/parallel.h"

namespace dumpsleuth {
namespace {

// JVM TI's thread state bits.
ThreadState platform_state(const JavaObject& thread) {
  const std::int64_t status = thread.first_of({"threadStatus", "holder.threadStatus"}).integer().value_or(0);
  if ((status & 0x400) != 0) return ThreadState::Blocked;
  if ((status & 0x20) != 0) return ThreadState::TimedWaiting;
  if ((status & 0x10) != 0) return ThreadState::Waiting;
  return (status & 0x4) != 0 ? ThreadState::Runnable : ThreadState::Unknown;
}

struct VirtualState {
  std::string_view constant;
  ThreadState state;
  Mounting mounting;
};

// VirtualThread's constants change their numbers between releases, so they are read from the class.
constexpr auto kVirtualStates = std::to_array<VirtualState>({
    {"NEW", ThreadState::New, Mounting::Unknown},
    {"TERMINATED", ThreadState::Terminated, Mounting::Unknown},
    {"STARTED", ThreadState::Runnable, Mounting::WantsCarrier},
    {"RUNNABLE", ThreadState::Runnable, Mounting::WantsCarrier},
    {"UNPARKED", ThreadState::Runnable, Mounting::WantsCarrier},
    {"UNBLOCKED", ThreadState::Runnable, Mounting::WantsCarrier},
    {"YIELDED", ThreadState::Runnable, Mounting::WantsCarrier},
    {"RUNNING", ThreadState::Unknown, Mounting::Mounted},
    {"PINNED", ThreadState::Waiting, Mounting::Mounted},
    {"TIMED_PINNED", ThreadState::TimedWaiting, Mounting::Mounted},
    {"PARKED", ThreadState::Waiting, Mounting::Suspended},
    {"TIMED_PARKED", ThreadState::TimedWaiting, Mounting::Suspended},
    {"WAIT", ThreadState::Waiting, Mounting::Suspended},
    {"TIMED_WAIT", ThreadState::TimedWaiting, Mounting::Suspended},
    {"BLOCKED", ThreadState::Blocked, Mounting::Suspended},
});

using VirtualStates = std::unordered_map<std::int64_t, VirtualState>;

VirtualStates read_virtual_states(const Heap& heap, const HeapClass* virtual_thread) {
  VirtualStates states;
  if (virtual_thread == nullptr) return states;
  for (const VirtualState& state : kVirtualStates) {
    const auto number = JavaObject(heap, heap.static_field(*virtual_thread, state.constant)).integer();
    if (number) states.emplace(*number, state);
  }
  return states;
}

VirtualState virtual_state(const JavaObject& thread, const VirtualStates& states) {
  constexpr std::int64_t kSuspendedBit = 1 << 8;
  const auto found = states.find(thread["state"].integer().value_or(-1) & ~kSuspendedBit);
  return found != states.end() ? found->second : VirtualState{"", ThreadState::Unknown, Mounting::Unknown};
}

Thread read_thread(const JavaObject& object, const HeapThread* roots) {
  const std::optional<std::int64_t> daemon = object.first_of({"daemon", "holder.daemon"}).integer();
  return {.name = object["name"].text(TextKind::ThreadName).value_or(""),
          .id = object["tid"].integer(),
          .stack = roots != nullptr ? roots->stack : Stack(),
          .object = object,
          .roots = roots,
          .blocker = object["parkBlocker"],
          .is_daemon = daemon ? std::optional(*daemon != 0) : std::nullopt};
}

class HeapThreadReader {
 public:
  explicit HeapThreadReader(const Scene& scene)
      : scene_(scene),
        rooted_(scene.heap->threads()),
        virtual_(objects_with(*scene.sieve, {"carrierThread", "runContinuation"}).items),
        states_(read_virtual_states(*scene.heap, virtual_.empty() ? nullptr : scene.heap->class_of(virtual_.front()))),
        index_by_object_(rooted_.size()) {
    for (std::size_t index = 0; index < rooted_.size(); ++index) index_by_object_.add(rooted_[index].object, index);
  }

  std::vector<Thread> read() {
    // Before JDK 22 a dump has no roots for virtual threads. They are found as objects, among the dead ones.
    std::vector<bool> is_virtual(rooted_.size());
    std::vector<ObjectId> unrooted;
    for (const ObjectId id : virtual_) {
      if (const std::size_t* index = index_by_object_.find(id)) {
        is_virtual[*index] = true;
      } else if (is_alive(id) && JavaObject(*scene_.sieve, id)["state"].integer()) {
        unrooted.push_back(id);  // Not one that a summary mentions in passing, without its state.
      }
    }
    const std::size_t count = rooted_.size() + unrooted.size();
    std::vector<Thread> threads;
    reserve_large(threads, count + count / 8);  // A thread dump may add some.
    threads.resize(count);
    std::vector<ObjectId> carriers(count);
    constexpr std::size_t kThreadsPerJob = 2'048;
    parallel_ranges(count, scene_.is_recorded() ? count + 1 : kThreadsPerJob, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        const HeapThread* roots = index < rooted_.size() ? &rooted_[index] : nullptr;
        const ObjectId id = roots != nullptr ? roots->object : unrooted[index - rooted_.size()];
        Thread& thread = threads[index] = read_thread(scene_.object(id), roots);
        if (roots == nullptr || (is_virtual[index] && is_alive(id))) {
          carriers[index] = read_virtual(thread);
        } else {
          thread.state = platform_state(thread.object);
        }
      }
    });
    for (std::size_t index = 0; index < count; ++index) {
      if (const std::size_t* carrier = index_by_object_.find(carriers[index])) mount(threads[index], threads[*carrier]);
    }
    return threads;
  }

 private:
  bool is_alive(ObjectId id) const {
    const ThreadState state = virtual_state({*scene_.sieve, id}, states_).state;
    return state != ThreadState::New && state != ThreadState::Terminated;
  }

  // Returns its carrier.
  ObjectId read_virtual(Thread& thread) const {
    const VirtualState state = virtual_state(thread.object, states_);
    thread.is_virtual = true;
    thread.state = state.state;
    thread.mounting = state.mounting;
    thread.scheduler = thread.object["scheduler"].id();
    return thread.object["carrierThread"].id();
  }

  static void mount(Thread& thread, Thread& carrier) {
    carrier.is_carrier = true;
    thread.mounting = Mounting::Mounted;
    if (thread.state == ThreadState::Unknown) thread.state = carrier.state;
    if (thread.roots != nullptr) return;
    // Without roots of its own, its frames are written as the carrier's.
    thread.roots = std::exchange(carrier.roots, nullptr);
    thread.stack = std::exchange(carrier.stack, {});
  }

  const Scene& scene_;
  std::span<const HeapThread> rooted_;
  std::vector<ObjectId> virtual_;
  VirtualStates states_;
  IdMap<std::size_t> index_by_object_;  // Of the rooted ones.
};

}  // namespace

std::vector<Thread> read_heap_threads(const Scene& scene) { return HeapThreadReader(scene).read(); }

}  // namespace dumpsleuth
