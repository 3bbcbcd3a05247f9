#pragma once

#include <span>
#include <vector>

#include "analyzers/model/memory.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

MemoryThread memory_thread(const Heap& heap, const HeapThread& thread);

// From the stacks of the heap, which may be null, and of the latest dump that shows any. Those that threw come first.
std::vector<FailedAllocation> find_failed_allocations(std::span<const ThreadDump* const> dumps, const Heap* heap);

// The largest, if it is large enough to fill a heap.
std::optional<ThreadCrowd> find_thread_crowd(const Heap& heap);

}  // namespace dumpsleuth
