#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// Finds a lock's holder in one dump: by the locks that threads list or, failing that, by the owner that a waiter names.
class LockHolders {
 public:
  explicit LockHolders(const ThreadDump& dump);

  // Several when the dump does not tell them apart.
  std::vector<const DumpedThread*> candidates(const LockWait& wait) const;
  // Null unless there is exactly one.
  const DumpedThread* find(const LockWait& wait) const;

 private:
  // Identity hashes collide, so the class counts too.
  std::multimap<std::tuple<std::uint64_t, bool, std::string_view>, const DumpedThread*> by_lock_;
  std::unordered_map<std::int64_t, const DumpedThread*> by_id_;
  std::unordered_multimap<std::string_view, const DumpedThread*> by_name_;
};

}  // namespace dumpsleuth
