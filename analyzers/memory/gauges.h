#pragma once

#include <optional>
#include <string_view>

#include "parsers/heap/memory_account.h"

namespace dumpsleuth {

// Reads a few static fields of a whole heap, and searches nothing.
MemoryGauges read_gauges(const Heap& heap);

// The JVM's own heap dump puts the error's constructor on the stack of the thread that is about to get it.
bool is_getting_error(Stack stack);

// Nothing for a message that is not the JVM's or the JDK's.
std::optional<MemoryKind> kind_of_error(std::string_view message);

double part_of(std::uint64_t part, std::uint64_t whole);

}  // namespace dumpsleuth
