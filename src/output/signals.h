#pragma once

#include <string>

namespace dumpsleuth {

// Makes an interrupt, and an input that shrinks while it is mapped, end the run with a line that says so. Turns a
// closed pipe and a limit on file size into errors of the write.
void handle_signals();

// Undoes that, for a child that will run another program.
void restore_signals();

// A signal that ends the run calls this function first, from its handler.
void call_on_signal(void (*deed)());

// While this lives, a signal that ends the run removes the file first. One may exist at a time.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const std::string& path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();
};

}  // namespace dumpsleuth
