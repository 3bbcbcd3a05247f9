#pragma once

#include <vector>

#include "analyzers/catalogue/catalogue.h"

namespace dumpsleuth {

// The part of a stack that says what its thread is about.
struct Shape {
  // From the code that waits to where its task or its thread starts, innermost first, without the JDK's frames.
  std::vector<Frame> body;
  std::size_t own_frames = 0;            // Of `body`, those above the frames at its foot that only pass control on.
  std::vector<bool> may_be_application;  // By frame of `body`.
  bool has_application = false;
  bool is_callback = false;  // The application's code is above a loop of somebody else's.
  bool is_daemon = false;
};

// Whether the thread is between tasks or in one, which the top frame does not tell: `take` is idleness at the foot of a
// worker's loop, and a wait for a resource in the middle of a request. `reading` has all else filled in.
Reason reason_by_shape(const Shape& shape, Stack stack, const StackReading& reading);

}  // namespace dumpsleuth
