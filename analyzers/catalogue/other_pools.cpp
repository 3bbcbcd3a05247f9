#include <algorithm>
#include <array>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/java/names.h"

// A pool of any other library, or the application's own, known only by the name of the call in which a thread waits.
namespace dumpsleuth {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool names_a_borrow(const Frame& frame, bool is_waiting_class) {
  constexpr auto kPoolsOfThreads =
      std::to_array<std::string_view>({"Thread", "Work", "Task", "Job", "Executor", "Fork"});
  const std::string_view type = simple_name(outer_class(frame.class_name));
  const auto is_in_type = [&](std::string_view word) { return type.find(word) != std::string_view::npos; };
  if (std::ranges::any_of(kPoolsOfThreads, is_in_type)) return false;
  // Further out, a getConnection may be opening one, so there the class must be a pool too.
  const bool is_pool = type.ends_with("Pool") || type.ends_with("PoolImpl");
  return ((is_waiting_class || is_pool) &&
          starts_with_any(frame.method, {"borrow", "getConnection", "checkout", "checkOut", "lease"})) ||
         (is_pool && starts_with_any(frame.method, {"acquire", "obtain", "claim", "take", "tryTake", "allocate"}));
}

// Among the few innermost frames of the code that waits.
const Frame* borrowing_frame(Stack callers) {
  constexpr std::size_t kMostFrames = 5;
  for (const Frame& frame : callers.first(std::min(callers.size(), kMostFrames))) {
    if (party_of(frame.class_name) != party_of(callers.front().class_name)) break;
    if (names_a_borrow(frame, frame.class_name == callers.front().class_name)) return &frame;
  }
  return nullptr;
}

bool waits_in_other_pool(Stack callers) { return borrowing_frame(callers) != nullptr; }

PoolFlavour other_flavour_of(Stack stack) {
  const auto is_jdk = [](const Frame& frame) { return is_jdk_class(frame.class_name); };
  const Frame* borrow = borrowing_frame({std::ranges::find_if_not(stack, is_jdk), stack.end()});
  return {.type = std::string(simple_name(borrow != nullptr ? borrow->class_name : "pool")), .unit = "object"};
}

constexpr PoolLibrary kOtherPoolsPool{.name = "other",
                                      .read = [](const Scene&) { return std::vector<Pool>(); },
                                      .is_waiting = waits_in_other_pool,
                                      .flavour_of = other_flavour_of,
                                      .is_known_by_name_only = true};

}  // namespace

constexpr Library kOtherPools{.name = "other pools", .pool = &kOtherPoolsPool};

}  // namespace dumpsleuth
