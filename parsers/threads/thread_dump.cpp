#include "parsers/threads/thread_dump.h"

#include <array>

namespace dumpsleuth {

std::string_view to_string(ThreadState state) {
  static constexpr std::array<std::string_view, 7> kNames{"UNKNOWN", "NEW",           "RUNNABLE",  "BLOCKED",
                                                          "WAITING", "TIMED_WAITING", "TERMINATED"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace dumpsleuth
