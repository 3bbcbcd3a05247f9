#include <algorithm>
#include <array>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/java/names.h"

// A pool of any other library, or the application's own, known only by the name of the call in which a thread waits.
namespace dumpsleuth {
namespace {

bool names_a_borrow(const Frame& frame) {
  constexpr auto kBorrows =
      std::to_array<std::string_view>({"borrow", "getConnection", "checkout", "checkOut", "lease"});
  constexpr auto kPoolsOfThreads = std::to_array<std::string_view>({"Thread", "Work", "Task", "Job", "Executor"});
  const std::string_view type = simple_name(frame.class_name);
  const auto is_in_type = [&](std::string_view word) { return type.find(word) != std::string_view::npos; };
  if (std::any_of(kPoolsOfThreads.begin(), kPoolsOfThreads.end(), is_in_type)) return false;
  return std::any_of(kBorrows.begin(), kBorrows.end(),
                     [&](std::string_view name) { return frame.method.starts_with(name); }) ||
         (type.ends_with("Pool") && (frame.method.starts_with("acquire") || frame.method.starts_with("obtain")));
}

// Only the call that waits counts: further out, a borrow may be opening a connection.
bool waits_in_other_pool(Stack callers) {
  if (callers.empty()) return false;
  const auto leaves_class = [&](const Frame& frame) { return frame.class_name != callers.front().class_name; };
  return std::any_of(callers.begin(), std::find_if(callers.begin(), callers.end(), leaves_class), names_a_borrow);
}

PoolFlavour other_flavour_of(Stack stack) {
  return {.type = std::string(simple_name(innermost_shown_frame(stack).value_or(Frame{}).class_name)),
          .unit = "object"};
}

}  // namespace

constexpr PoolLibrary kOtherPools{.name = "other",
                                  .read = [](const Scene&) { return std::vector<Pool>(); },
                                  .is_waiting = waits_in_other_pool,
                                  .flavour_of = other_flavour_of};

}  // namespace dumpsleuth
