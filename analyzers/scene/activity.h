#pragma once

#include "analyzers/catalogue/catalogue.h"

namespace dumpsleuth {

// Fills in what the top of the stack does: `activity`, `timed`, `polls` and `writes`. Needs `caller`.
// `above_application` is what the catalogue says of the frames above the application's own.
void read_activity(Stack stack, ThreadState state, const Meanings& above_application, StackReading& reading);

// What a thread is doing that is parked on an object of this class.
Activity activity_of_blocker(std::string_view class_name);

}  // namespace dumpsleuth
