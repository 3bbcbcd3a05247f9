#include "analyzers/waits/unowned.h"

namespace dumpsleuth {

ResourceIndex UnownedResources::add_waiter(ThreadIndex waiter, std::uint64_t id, Resource resource, Gap gap) {
  const Thread& thread = scene_.threads[waiter];
  const Frame place = id != 0 ? Frame{} : thread.place.value_or(Frame{});
  const auto [entry, is_new] = added_.try_emplace({resource.kind, id, place.class_name, place.method, place.line});
  if (is_new) {
    if (!place.method.empty()) resource.site = place;
    resource.may_free = true;
    resource.holders_unknown = true;
    resource.gaps.insert(gap);
    entry->second = graph_.add(std::move(resource));
  }
  graph_.add_wait(waiter, {.resource = entry->second, .timed = thread.reading.timed});
  return entry->second;
}

}  // namespace dumpsleuth
