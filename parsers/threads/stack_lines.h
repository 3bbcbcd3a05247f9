#pragma once

#include <cstdint>
#include <string_view>

#include "parsers/threads/dump_list.h"

// The lines of a stack as most tools print them, in text or inside JSON: frames, and between them locks.
namespace dumpsleuth::threads {

// The thread that lines are being read into.
struct OpenThread {
  ThreadEntry& entry;
  ThreadDump& dump;
  DumpList& list;
  std::uint32_t line = 0;
};

// Reads a frame, a lock, the heading of a list of locks, or a mark that frames were left out. False for any other line.
// A line about a lock starts with a dash, unless `is_loose`.
bool read_stack_line(std::string_view line, const OpenThread& thread, bool is_loose);

// Records a monitor that the frame read last has entered.
void add_monitor(const LockRef& lock, const OpenThread& thread);

}  // namespace dumpsleuth::threads
