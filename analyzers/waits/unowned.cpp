#include "analyzers/waits/unowned.h"

#include "analyzers/java/frames.h"

namespace dumpsleuth {

void UnownedResources::add_waiter(ThreadIndex waiter, std::uint64_t id, Resource resource,
                                  const MissingEvidence& missing) {
  const Thread& thread = scene_.threads[waiter];
  const Frame place = id != 0 ? Frame{} : thread.place.value_or(Frame{});
  const auto [entry, is_new] = added_.try_emplace({resource.kind, id, place.class_name, place.method, place.line});
  if (is_new) {
    if (!place.method.empty()) resource.label += " in " + method_name(place);
    resource.may_free = true;
    resource.holders_unknown = true;
    resource.doubts.push_back(missing);
    entry->second = graph_.add(std::move(resource));
  }
  graph_.add_wait(waiter, {.resource = entry->second, .timed = thread.reading.timed});
}

}  // namespace dumpsleuth
