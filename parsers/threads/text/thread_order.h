#pragma once

#include <span>

#include "parsers/threads/thread_dump.h"

// What the threads that every JVM has, and their order, say about a list that has no banner or no end mark.
namespace dumpsleuth::threads {

// Whether it has the threads that a JVM starts for itself. Without them it is an excerpt.
bool has_jvm_threads(std::span<const DumpedThread> threads);

// Whether one of the threads is taking the dump.
bool has_dumping_thread(std::span<const DumpedThread> threads);

// Whether HotSpot would list the first thread first, so that nothing above it is lost.
bool starts_like_a_dump(std::span<const DumpedThread> threads);

// Where a second dump began, given that `repeated` is the first of its threads to have been listed before.
std::size_t start_of_next_dump(std::span<const DumpedThread> threads, const DumpedThread& repeated);

}  // namespace dumpsleuth::threads
