#include "analyzers/waits/second_requests.h"

#include <algorithm>

#include "analyzers/java/frames.h"

namespace dumpsleuth {

std::vector<ThreadIndex> asking_again(const Scene& scene, std::span<const ThreadIndex> asking) {
  const auto has_long_asked = [](const Thread& thread) { return thread.history.lasts() && thread.in_application; };
  std::vector<Frame> places;
  for (const ThreadIndex index : scene.those(asking, has_long_asked)) {
    const Frame& place = *scene.threads[index].place;
    if (std::ranges::find(places, place) == places.end()) places.push_back(place);
  }
  return scene.those(asking, [&](const Thread& thread) {
    const auto is_past_a_place = [&](const Frame& frame) {
      return std::ranges::any_of(
          places, [&](const Frame& place) { return same_method(frame, place) && frame.line > place.line; });
    };
    return has_long_asked(thread) && std::ranges::any_of(thread.callers(), is_past_a_place);
  });
}

}  // namespace dumpsleuth
