#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "parsers/threads/dump_storage.h"
#include "parsers/threads/thread_entry.h"

namespace dumpsleuth::threads {

// The dumps of one file, as a reader collects them. Enforces the limits.
class DumpList {
 public:
  DumpList(std::string file_name, const Bytes& text);

  const std::string& file_name() const { return file_name_; }
  DumpStorage& storage() { return *storage_; }
  StackBuilder& stacks() { return stacks_; }

  // Gives the entry the frames collected in stacks(), if any, and adds it to `dump` if it is a Java thread.
  void add_thread(ThreadEntry entry, ThreadDump& dump);

  // Leaves out a dump in which no thread has a stack or a state: lines of a log that only look like headers.
  void add_dump(ThreadDump dump);

  // The dump that was added last, or null.
  ThreadDump* latest() { return dumps_.empty() ? nullptr : &dumps_.back(); }

  // The number of words in the prefix that a log put on a dump's lines.
  void note_prefix(std::size_t words) { prefix_words_ = std::max(prefix_words_, words); }
  std::size_t prefix_words() const { return prefix_words_; }

  bool empty() const { return dumps_.empty(); }
  std::vector<ThreadDump> take() { return std::move(dumps_); }

 private:
  std::string file_name_;
  std::shared_ptr<DumpStorage> storage_;
  StackBuilder stacks_;
  std::vector<ThreadDump> dumps_;
  std::size_t thread_count_ = 0;
  std::size_t prefix_words_ = 0;
};

// Counts a thread, a frame, a state or a lock that could not be read. JSON has no lines.
void count_lost_line(ThreadDump& dump, std::uint32_t line = 0);

}  // namespace dumpsleuth::threads
