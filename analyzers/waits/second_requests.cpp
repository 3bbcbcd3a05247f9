#include "analyzers/waits/second_requests.h"

#include <algorithm>

#include "analyzers/java/frames.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {
namespace {

// The method that asks, or the one that calls it, is further down the stack as well, and has got further there.
bool has_come_round(const Thread& thread) {
  constexpr std::size_t kAskingFrames = 2;
  const Stack callers = thread.callers();
  for (std::size_t index = 0; index < std::min(callers.size(), kAskingFrames); ++index) {
    const auto is_further = [&](const Frame& frame) {
      return same_method(frame, callers[index]) && frame.line > callers[index].line;
    };
    if (callers.size() > kAskingFrames + 1 && std::ranges::any_of(callers.subspan(kAskingFrames + 1), is_further))
      return true;
  }
  return false;
}

}  // namespace

std::vector<ThreadIndex> asking_again(const Scene& scene, std::span<const ThreadIndex> asking) {
  const auto has_long_asked = [](const Thread& thread) { return thread.history.lasts() && thread.in_application; };
  std::vector<Frame> places;
  for (const ThreadIndex index : scene.those(asking, has_long_asked)) {
    const Thread& thread = scene.threads[index];
    // Where no `main` tells which code is the application's, the place may be in the lock's own library.
    const auto caller = std::ranges::find_if(thread.callers(), [&](const Frame& frame) {
      return party_of(frame.class_name) != party_of(thread.callers().front().class_name);
    });
    const Frame& place = scene.home.empty() && caller != thread.callers().end() ? *caller : *thread.place;
    if (std::ranges::find(places, place) == places.end()) places.push_back(place);
  }
  return scene.those(asking, [&](const Thread& thread) {
    const auto is_past_a_place = [&](const Frame& frame) {
      return std::ranges::any_of(
          places, [&](const Frame& place) { return same_method(frame, place) && frame.line > place.line; });
    };
    return has_long_asked(thread) && (std::ranges::any_of(thread.callers(), is_past_a_place) || has_come_round(thread));
  });
}

}  // namespace dumpsleuth
