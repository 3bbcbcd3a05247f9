#include "analyzers/memory/trouble/failures.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analyzers/java/frames.h"
#include "analyzers/java/object.h"
#include "analyzers/java/per_stack.h"
#include "analyzers/memory/gauges.h"
#include "analyzers/privacy/secrets.h"

namespace dumpsleuth {
namespace {

MemoryKind kind_wanted_by(Stack stack) {
  if (has_call(stack, {{"java.nio.Bits", "reserveMemory"},
                       {"Unsafe", "allocateMemory"},
                       {"PlatformDependent", "incrementMemoryCounter"}})) {
    return MemoryKind::Direct;
  }
  if (has_call(stack, {{"java.lang.Thread", "start0"}})) return MemoryKind::Threads;
  const auto defines_class = [](const Frame& frame) {
    return frame.line == Frame::kNative && frame.method.starts_with("define") &&
           frame.method.find("Class") != std::string_view::npos;
  };
  return std::ranges::any_of(stack, defines_class) ? MemoryKind::Classes : MemoryKind::Unknown;
}

std::optional<FailedAllocation> failure_in(Stack stack) {
  constexpr std::size_t kInnermost = 8;
  const Stack top = stack.first(std::min(stack.size(), kInnermost));
  const bool throws = is_getting_error(stack);
  // Only after a collection has failed to free enough does it sleep.
  const bool waits =
      has_call(top, {{"java.nio.Bits", "reserveMemory"}}) && has_call(top, {{"java.lang.Thread", "sleep"}});
  if (!throws && !waits) return std::nullopt;
  return FailedAllocation{.thread = {.stack = stack}, .kind = kind_wanted_by(top), .has_thrown = throws};
}

void add_failures_of(const ThreadDump& dump, std::vector<FailedAllocation>& failures) {
  const bool states_error = dump.memory && !dump.memory->error.empty();
  const MemoryKind stated =
      states_error ? kind_of_error(dump.memory->message).value_or(MemoryKind::Unknown) : MemoryKind::Unknown;
  PerStack<std::optional<FailedAllocation>> known;
  bool is_placed = !states_error;
  for (const DumpedThread& thread : dump.threads) {
    std::optional<FailedAllocation> failure = known.get(thread.stack, failure_in);
    if (!is_placed && thread.name == dump.memory->current_thread) {
      failure = {.kind = stated};
      is_placed = true;
    }
    if (!failure) continue;
    failure->thread = {without_personal_data(thread.name), thread.id, 0, thread.stack};
    failures.push_back(std::move(*failure));
  }
  if (!is_placed) failures.push_back({.kind = stated});
}

}  // namespace

MemoryThread memory_thread(const Heap& heap, const HeapThread& thread) {
  const JavaObject object(heap, thread.object);
  return {object["name"].text(TextKind::ThreadName).value_or(""), object["tid"].integer(), thread.object, thread.stack};
}

std::optional<ThreadCrowd> find_thread_crowd(const Heap& heap) {
  constexpr std::size_t kLeastThreads = 2'000;
  if (heap.threads().size() < kLeastThreads) return std::nullopt;
  std::map<std::tuple<int, std::string_view, std::string_view>, std::size_t> counts;
  std::pair<std::size_t, const HeapThread*> most;
  for (const HeapThread& thread : heap.threads()) {
    const std::optional<Frame> place = innermost_shown_frame(thread.stack);
    const std::size_t count = place ? ++counts[{place->line, place->method, place->class_name}] : 0;
    if (count > most.first) most = {count, &thread};
  }
  if (most.first < kLeastThreads) return std::nullopt;
  return ThreadCrowd{memory_thread(heap, *most.second), most.first};
}

std::vector<FailedAllocation> find_failed_allocations(std::span<const ThreadDump* const> dumps, const Heap* heap) {
  std::vector<FailedAllocation> failures;
  PerStack<std::optional<FailedAllocation>> known;
  for (const HeapThread& thread : heap != nullptr ? heap->threads() : std::span<const HeapThread>()) {
    std::optional<FailedAllocation> failure = known.get(thread.stack, failure_in);
    if (!failure) continue;
    failure->thread = memory_thread(*heap, thread);
    failures.push_back(std::move(*failure));
  }
  for (auto dump = dumps.rbegin(); dump != dumps.rend() && failures.empty(); ++dump) add_failures_of(**dump, failures);
  std::stable_partition(failures.begin(), failures.end(), [](const FailedAllocation& one) { return one.has_thrown; });
  return failures;
}

}  // namespace dumpsleuth
