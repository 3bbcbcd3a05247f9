#pragma once

#include <span>
#include <vector>

#include "analyzers/model/memory.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

MemoryThread memory_thread(const Heap& heap, const HeapThread& thread);

// From the stacks of the heap, which may be null, and of the latest dump that shows any. Those that threw come first.
std::vector<FailedAllocation> find_failed_allocations(std::span<const ThreadDump* const> dumps, const Heap* heap);

}  // namespace dumpsleuth
