#include "analyzers/catalogue/other_pools.h"

#include <algorithm>
#include <array>

#include "analyzers/catalogue/libraries.h"
#include "analyzers/java/names.h"

// A pool of any other library, or the application's own, known by the name of the call in which a thread waits.
// With a heap, waits/pools/unknown_pools reads it by its structure.
namespace dumpsleuth {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool ends_as_pool(std::string_view name) { return name.ends_with("Pool") || name.ends_with("PoolImpl"); }

// A nested class goes by its own name if that is a pool's, and else by that of the class around it.
std::string_view telling_name(std::string_view class_name) {
  return ends_as_pool(class_name) ? class_name.substr(class_name.find_last_of(".$") + 1)
                                  : simple_name(outer_class(class_name));
}

bool is_about_threads(std::string_view class_name) {
  constexpr auto kPoolsOfThreads =
      std::to_array<std::string_view>({"Thread", "Work", "Task", "Job", "Executor", "Fork"});
  std::string_view type = telling_name(class_name);
  // These say who may use it, and not what it has.
  for (const std::string_view adjective : {"Threaded", "ThreadSafe"}) {
    if (const std::size_t at = type.find(adjective); at != type.npos) type.remove_prefix(at + adjective.size());
  }
  return std::ranges::any_of(kPoolsOfThreads, [&](std::string_view word) { return type.find(word) != type.npos; });
}

bool names_a_borrow(const Frame& frame, bool is_waiting_class) {
  if (is_about_threads(frame.class_name)) return false;
  // Further out, a getConnection may be opening one, so there the class must be a pool too.
  const bool is_pool = names_a_pool(frame.class_name);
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

bool polls_other_pool(Stack callers) {
  const Frame* borrow = borrowing_frame(callers);
  return borrow != nullptr && borrow->class_name == callers.front().class_name && names_a_pool(borrow->class_name) &&
         (borrow == callers.data() || starts_with_any(callers.front().method, {"get", "poll", "await", "wait"}));
}

PoolFlavour other_flavour_of(Stack stack) {
  const auto is_jdk = [](const Frame& frame) { return is_jdk_class(frame.class_name); };
  const Frame* borrow = borrowing_frame({std::ranges::find_if_not(stack, is_jdk), stack.end()});
  return {.type = std::string(simple_name(borrow != nullptr ? borrow->class_name : "pool")), .unit = "object"};
}

constexpr PoolLibrary kOtherPoolsPool{.name = "other",
                                      .read = [](const Scene&) { return std::vector<Pool>(); },
                                      .is_waiting = waits_in_other_pool,
                                      .flavour_of = other_flavour_of,
                                      .is_polling = polls_other_pool,
                                      .is_known_by_name_only = true};

}  // namespace

bool names_a_pool(std::string_view class_name) {
  return ends_as_pool(telling_name(class_name)) && !is_about_threads(class_name);
}

std::optional<std::size_t> outermost_borrowing_frame(Stack callers) {
  const Frame* first = borrowing_frame(callers);
  if (first == nullptr) return std::nullopt;
  std::size_t index = first - callers.data();
  const auto continues = [&](const Frame& frame) {
    return party_of(frame.class_name) == party_of(first->class_name) && names_a_borrow(frame, true);
  };
  while (index + 1 < callers.size() && continues(callers[index + 1])) ++index;
  return index;
}

constexpr Library kOtherPools{.name = "other pools", .pool = &kOtherPoolsPool};

}  // namespace dumpsleuth
