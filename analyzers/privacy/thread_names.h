#pragma once

#include <string>
#include <string_view>

namespace dumpsleuth {

// The part of a thread's name that its factory gave it, without what the application added for one task:
// "http-exec-1" of "http-exec-1 GET /cart?user=ann". An id inside it becomes "*". May be empty. Idempotent.
// It is all that heap.json keeps of a name, so threads are grouped and matched by it.
std::string thread_name_stem(std::string_view name);

}  // namespace dumpsleuth
