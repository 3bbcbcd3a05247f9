#pragma once

#include <optional>

#include "parsers/frame.h"

namespace dumpsleuth {

// The outermost frame, among the few innermost of the code that waits, that is named like a borrow from a pool.
std::optional<std::size_t> outermost_borrowing_frame(Stack callers);

// Whether a class is named like a pool, other than one of threads.
bool names_a_pool(std::string_view class_name);

}  // namespace dumpsleuth
