#include "analyzers/scene/thread_finder.h"

namespace dumpsleuth {

void ThreadFinder::add(const Key& key, std::size_t index) {
  const auto insert = [&](auto& map, auto value) {
    const auto [entry, is_new] = map.emplace(value, Entry{index, key.id.has_value()});
    if (!is_new) entry->second.is_ambiguous = true;
  };
  if (key.id) by_id_.emplace(*key.id, index);
  if (key.vm_address != 0) insert(by_address_, key.vm_address);
  if (!key.name.empty()) insert(by_name_, key.name);
}

std::optional<std::size_t> ThreadFinder::find(const Key& key) const {
  if (const auto found = key.id ? by_id_.find(*key.id) : by_id_.end(); found != by_id_.end()) return found->second;
  const auto look_up = [&](const auto& map, auto value) -> std::optional<std::size_t> {
    const auto found = map.find(value);
    // With another id it is a later thread that got the same name or address.
    if (found == map.end() || found->second.is_ambiguous || (key.id && found->second.has_id)) return std::nullopt;
    return found->second.index;
  };
  const auto by_address = look_up(by_address_, key.vm_address);
  return by_address ? by_address : look_up(by_name_, key.name);
}

}  // namespace dumpsleuth
