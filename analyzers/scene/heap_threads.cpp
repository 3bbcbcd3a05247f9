#include "analyzers/scene/heap_threads.h"

#include <array>
#include <unordered_map>
#include <utility>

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

// Before JDK 22 a dump has no roots for virtual threads. They are found as objects, among the dead ones.
void add_virtual_threads(const Scene& scene, std::vector<Thread>& threads) {
  const std::vector<ObjectId> found = objects_with(*scene.sieve, {"carrierThread", "runContinuation"}).items;
  if (found.empty()) return;
  const VirtualStates states = read_virtual_states(*scene.heap, scene.heap->class_of(found.front()));
  std::unordered_map<ObjectId, std::size_t> known;
  for (std::size_t index = 0; index < threads.size(); ++index) known.emplace(threads[index].object.id(), index);

  for (const ObjectId id : found) {
    const ThreadState life = virtual_state({*scene.sieve, id}, states).state;
    if (life == ThreadState::New || life == ThreadState::Terminated) continue;
    // A summary may mention a dead one in passing, without its state.
    if (!known.contains(id) && !JavaObject(*scene.sieve, id)["state"].integer()) continue;
    const JavaObject object = scene.object(id);
    const auto [entry, is_new] = known.emplace(id, threads.size());
    if (is_new) threads.push_back(read_thread(object, nullptr));
    Thread& thread = threads[entry->second];
    const VirtualState state = virtual_state(object, states);
    thread.is_virtual = true;
    thread.state = state.state;
    thread.mounting = state.mounting;

    const auto mounted_on = known.find(object["carrierThread"].id());
    if (mounted_on == known.end()) continue;
    Thread& carrier = threads[mounted_on->second];
    carrier.is_carrier = true;
    thread.mounting = Mounting::Mounted;
    if (thread.state == ThreadState::Unknown) thread.state = carrier.state;
    if (thread.roots == nullptr) {
      // There the mounted thread's frames are written as the carrier's.
      thread.roots = std::exchange(carrier.roots, nullptr);
      thread.stack = std::exchange(carrier.stack, {});
    }
  }
}

}  // namespace

std::vector<Thread> read_heap_threads(const Scene& scene) {
  std::vector<Thread> threads;
  threads.reserve(scene.heap->threads().size());
  for (const HeapThread& roots : scene.heap->threads()) {
    Thread& thread = threads.emplace_back(read_thread(scene.object(roots.object), &roots));
    thread.state = platform_state(thread.object);
  }
  add_virtual_threads(scene, threads);
  return threads;
}

}  // namespace dumpsleuth
