#include "analyzers/scene/thread_finder.h"

namespace dumpsleuth {
namespace {

// A thread's id may be 0, which is no key.
std::uint64_t key_of(std::int64_t id) { return ~static_cast<std::uint64_t>(id); }

}  // namespace

void ThreadFinder::add(const Key& key, std::size_t index) {
  if (key.id) by_id_.add(key_of(*key.id), index);
  all_have_ids_ = all_have_ids_ && key.id;
  unlisted_.push_back({key.vm_address, key.name, {index, key.id.has_value()}});
}

void ThreadFinder::list_addresses_and_names() {
  for (const Unlisted& thread : unlisted_) {
    const auto insert = [&](auto& map, auto value) {
      const auto [entry, is_new] = map.emplace(value, thread.entry);
      if (!is_new) entry->second.is_ambiguous = true;
    };
    if (thread.vm_address != 0) insert(by_address_, thread.vm_address);
    if (!thread.name.empty()) insert(by_name_, thread.name);
  }
  unlisted_.clear();
}

std::optional<std::size_t> ThreadFinder::find(const Key& key) {
  if (const std::size_t* found = key.id ? by_id_.find(key_of(*key.id)) : nullptr) return *found;
  if (key.id && all_have_ids_) return std::nullopt;
  list_addresses_and_names();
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
