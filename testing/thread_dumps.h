#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/threads/thread_dump.h"

namespace dumpsleuth::testing {

// The text of a file in testdata/dialects, decompressed.
std::string dialect_sample(std::string_view name);

// The dumps in a text, read as the file "test.txt".
std::vector<ThreadDump> dumps_in(std::string text);

// These throw unless there is exactly one.
ThreadDump dump_in(std::string text);
const DumpedThread& thread_named(const ThreadDump& dump, std::string_view name);

// "BLOCKED enters a.B of other, holds a.C": the state, the wait and the held locks, by class.
std::string locks_of(const DumpedThread& thread);

}  // namespace dumpsleuth::testing
