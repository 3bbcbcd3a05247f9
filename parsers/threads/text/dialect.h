#pragma once

#include <optional>
#include <string_view>

#include "parsers/threads/dump_storage.h"
#include "parsers/threads/thread_entry.h"

namespace dumpsleuth::threads {

class OpenDump;

// One tool's way of printing threads as text. Frames, state lines and lock lines are much alike everywhere and are read
// for it (entry_lines.h). Lines arrive trimmed and never empty; any function may be null.
struct Dialect {
  std::string_view name;

  bool lock_ids_are_addresses = false;
  bool shows_monitors = false;  // Always. Otherwise it is concluded from seeing one.
  bool is_snapshot = true;
  bool is_selection = false;
  bool marks_its_end = false;     // So a dump without the mark is cut.
  bool lists_its_dumper = false;  // The JVM dumps itself, so a list without that thread is partial.
  bool reports_deadlocks = false;
  bool is_loose = false;  // Its headers are those of loose_header.h, and what it can prove is told from what it shows.

  // Reads a line that comes before all threads, and starts a dump.
  bool (*read_banner)(std::string_view line, OpenDump& dump) = nullptr;
  // Reads the first line of a thread.
  std::optional<ThreadEntry> (*read_header)(std::string_view line, DumpStorage& storage) = nullptr;
  // Reads any other line that only this dialect has.
  bool (*read_line)(std::string_view line, OpenDump& dump) = nullptr;
  // Completes the dump once its threads are read.
  void (*finish)(OpenDump& dump) = nullptr;
};

}  // namespace dumpsleuth::threads
