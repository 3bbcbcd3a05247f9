#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analyzers/scene/stack_reader.h"

// Arranges a thread dump for reading, without judging it. The results point into the dump.
namespace dumpsleuth {

// RE2 patterns that a thread must all match. An empty one matches every thread.
struct ThreadPatterns {
  std::string name;   // Anywhere in the name, after its secrets are masked.
  std::string frame;  // Anywhere in one of the frames, as to_string spells them.
  std::string state;  // The whole state, in either case.
};

// Threads with the same stack and state.
struct StackGroup {
  std::vector<const DumpedThread*> threads;  // Never empty.
  Disposition disposition = Disposition::Unknown;
  Reason reason = Reason::UnclearShape;

  bool is_idle() const { return disposition == Disposition::Idle; }
  const DumpedThread& first() const { return *threads.front(); }
};

// A lock that threads wait to take.
struct ContendedLock {
  LockRef lock;
  bool is_monitor = true;
  const DumpedThread* holder = nullptr;  // Null when the dump does not show one.
  std::vector<const DumpedThread*> waiters;
};

struct GroupedDump {
  const ThreadDump* dump = nullptr;
  std::size_t matched = 0;
  std::vector<StackGroup> groups;    // Of the matching threads, largest first.
  std::vector<ContendedLock> locks;  // That a matching thread holds or waits for, most waiters first.
};

class ThreadGrouper {
 public:
  // Throws std::invalid_argument for a pattern that is not valid.
  explicit ThreadGrouper(const ThreadPatterns& patterns);
  ~ThreadGrouper();

  // Remembers stacks by address, so each dump must outlive the grouper.
  GroupedDump group(const ThreadDump& dump);

 private:
  class Filter;
  std::unique_ptr<Filter> filter_;
  StackReader reader_;
};

}  // namespace dumpsleuth
