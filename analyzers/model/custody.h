#pragma once

#include <optional>
#include <vector>

#include "analyzers/model/pool.h"

namespace dumpsleuth {

// Who has one loan.
struct Custody {
  enum class Kind : std::uint8_t {
    Held,        // By the thread `holder`.
    Queued,      // By a task in the queue of the executor `holder`.
    InFlight,    // By the callback of a read or write that is pending on an asynchronous channel.
    Kept,        // By a static field or an object that threads share, and by no thread of its own.
    Lost,        // Only the pool and garbage lead to it.
    Untraced,    // No thread reaches it, and what else does is not known.
    Unsearched,  // A thread may, beyond where the searches gave up.
  };

  const Loan* loan = nullptr;
  Kind kind = Kind::Untraced;
  std::uint32_t holder = 0;
  std::vector<ThreadIndex> rivals;  // Other threads that reach it too, and so might return it.
  bool is_doubtful = false;         // The way to it may lead through something that is not the holder's own.

  // From where it is held or kept to the loan. A local's reference has no `from`. When lost, what still refers to it.
  std::vector<Reference> path;
  int frame = -1;  // Of the holder's local where the path starts.
};

// Netty's and Dubbo's threads have a `threadLocalMap` of their own.
inline bool starts_in_thread_local(std::span<const Reference> path) {
  const std::string_view field = path.empty() ? "" : path.front().field;
  return field == "threadLocals" || field == "inheritableThreadLocals" || field == "threadLocalMap";
}

}  // namespace dumpsleuth
