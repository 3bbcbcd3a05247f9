#pragma once

#include <array>

#include "analyzers/catalogue/catalogue.h"
#include "analyzers/java/per_stack.h"

namespace dumpsleuth {

// Decides what threads are doing, once for each stack and state. Every command takes its answer from here.
class StackReader {
 public:
  explicit StackReader(const Catalogue& catalogue = Catalogue::full()) : catalogue_(catalogue) {}

  // `wait` is what the thread dump says that the thread waits for, or null.
  StackReading read(Stack stack, ThreadState state, std::string_view name, bool is_daemon, const LockWait* wait);
  // The threads of a dump, and then its mounted ones.
  std::vector<StackReading> read(const ThreadDump& dump);

 private:
  static constexpr std::size_t kStates = static_cast<std::size_t>(ThreadState::Terminated) + 1;

  const Catalogue& catalogue_;
  std::array<PerStack<StackReading>, kStates * 2> known_;
};

// Acceptors and leader-follower workers queue at a lock for their turn to wait for work.
bool takes_turns(Stack waiter, const StackReading& waiting, Stack holder, const StackReading& holding);

}  // namespace dumpsleuth
