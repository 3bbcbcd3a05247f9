#pragma once

#include <string_view>

#include "parsers/threads/text/open_dump.h"

// The lines under a thread's header that most dialects share. These functions need an open thread.
namespace dumpsleuth::threads {

inline constexpr std::string_view kStateLabel = "java.lang.Thread.State:";

// Reads a frame, a state, a lock or another of the thread's fields. False for any other line.
bool read_entry_line(std::string_view line, OpenDump& dump);

// Reads ThreadInfo's summary, `BLOCKED on a.B@7f owned by "name" Id=7`, of which any part may be missing.
void read_state_and_lock(std::string_view text, ThreadEntry& entry, DumpStorage& storage);

}  // namespace dumpsleuth::threads
