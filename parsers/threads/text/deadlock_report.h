#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "parsers/threads/dump_storage.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth::threads {

// The JVM's own account of deadlocks, which follows the threads in jstack's output and precedes them in jhsdb's.
class DeadlockReport {
 public:
  static bool starts_at(std::string_view line);

  // False when the line is no part of the report.
  bool read_line(std::string_view line, std::uint32_t number, DumpStorage& storage);

  bool has_started() const { return part_ != Part::NotStarted; }
  // Whether the report is repeating the stacks of the threads that it listed.
  bool is_in_stacks() const { return part_ == Part::Stacks; }
  bool is_finished() const { return part_ == Part::Finished; }
  // For dialects that read a report of their own.
  void add(const DumpedThread& listed) { listed_.push_back(listed); }
  int size() const { return static_cast<int>(listed_.size()); }

  // Marks the listed threads, and gives each waiter the owner that the report names. Listed threads that the dump lacks
  // go to `reported_only`.
  void apply_to(ThreadDump& dump) const;

 private:
  enum class Part : std::uint8_t { NotStarted, Summary, Stacks, Finished };

  bool read_summary_line(std::string_view line, std::uint32_t number, DumpStorage& storage);

  Part part_ = Part::NotStarted;
  std::uint32_t first_line_ = 0;
  std::vector<DumpedThread> listed_;
};

}  // namespace dumpsleuth::threads
