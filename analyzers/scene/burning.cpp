#include "analyzers/scene/burning.h"

#include <algorithm>
#include <set>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"
#include "analyzers/scene/vocabulary.h"

namespace dumpsleuth {
namespace {

Stack outside_jdk(Stack stack) {
  return {std::ranges::find_if_not(stack, is_jdk_class, &Frame::class_name), stack.end()};
}

// No look-up in a sound map takes long. One that threads have changed at once can have a ring in it.
bool is_same_lookup(Stack a, Stack b) {
  const auto is_in_map = [](const Frame& frame) {
    return frame.class_name.starts_with("java.util.") && outer_class(frame.class_name).ends_with("Map");
  };
  const auto below_map = [&](Stack stack) { return Stack(std::ranges::find_if_not(stack, is_in_map), stack.end()); };
  return is_in_map(a.front()) && std::ranges::equal(below_map(a), below_map(b));
}

bool is_same_call(Stack a, Stack b) {
  return !a.empty() && !b.empty() && same_method(a.front(), b.front()) &&
         std::ranges::equal(a.subspan(1), b.subspan(1));
}

}  // namespace

bool recurses_deeply(Stack stack) {
  constexpr int kDeep = 20;
  std::set<std::pair<std::string_view, std::string_view>> methods;
  int repeats = 0;
  for (const Frame& frame : stack) {
    if (!is_jdk_class(frame.class_name)) break;
    if (!methods.emplace(frame.class_name, frame.method).second) ++repeats;
  }
  return repeats >= kDeep;
}

void note_where_it_burns(std::span<const Sighting> sightings, Thread& thread) {
  // Two looks agree by chance too often.
  if (sightings.size() < 3) return;
  const Stack last = sightings.back().thread->stack;
  const auto all_along = [&](auto holds) {
    return std::ranges::all_of(sightings, [&](const Sighting& sighting) { return holds(sighting.thread->stack); });
  };
  const bool is_one_call = all_along([&](Stack stack) { return is_same_call(outside_jdk(stack), outside_jdk(last)); });
  const auto backtracks = [&](Stack stack) {
    const Stack jdk = stack.first(stack.size() - outside_jdk(stack).size());
    return has_class_with(jdk, "java.util.regex.") && recurses_deeply(jdk) &&
           std::ranges::equal(outside_jdk(stack), outside_jdk(last));
  };
  // What stops something and burns CPU in it is waiting in a loop.
  thread.history.is_in_short_call = all_along(backtracks) || (is_one_call && stops(outside_jdk(last).front())) ||
                                    all_along([&](Stack stack) { return is_same_lookup(stack, last); });
  const auto from_place = [&](Stack stack) { return Stack(std::ranges::find(stack, *thread.place), stack.end()); };
  thread.history.is_in_one_library_call =
      thread.in_application && all_along([&](Stack stack) {
        return std::ranges::equal(from_place(stack), from_place(thread.stack)) && !outside_jdk(stack).empty() &&
               party_of(outside_jdk(stack).front().class_name) != party_of(thread.place->class_name);
      });
}

}  // namespace dumpsleuth
