#pragma once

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

  // Gives the entry the frames collected in stacks(), and adds it to `dump` if it is a Java thread.
  void add_thread(ThreadEntry entry, ThreadDump& dump);

  // Leaves out a dump in which no thread has a stack or a state: lines of a log that only look like headers.
  void add_dump(ThreadDump dump);

  bool empty() const { return dumps_.empty(); }
  std::vector<ThreadDump> take() { return std::move(dumps_); }

 private:
  std::string file_name_;
  std::shared_ptr<DumpStorage> storage_;
  StackBuilder stacks_;
  std::vector<ThreadDump> dumps_;
  std::size_t thread_count_ = 0;
};

}  // namespace dumpsleuth::threads
