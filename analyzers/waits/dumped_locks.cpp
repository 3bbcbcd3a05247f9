#include "analyzers/waits/dumped_locks.h"

#include <fmt/core.h>

#include "analyzers/java/names.h"

namespace dumpsleuth {

Resource lock_resource(ResourceKind kind, std::string_view class_name, std::uint64_t id) {
  std::string_view type = simple_name(class_name);
  // ReentrantLock$NonfairSync is a ReentrantLock to its user.
  if (kind != ResourceKind::Monitor && type.ends_with("Sync")) type = type.substr(0, type.rfind('$'));
  Resource resource{.kind = kind, .type = without_generated_parts(type)};
  if (resource.type.ends_with(';')) resource.type.replace(resource.type.size() - 1, 1, "[]");
  resource.label = resource.type;
  if (class_name.starts_with("java.lang.Class for")) resource.label += ".class";
  if (kind == ResourceKind::Monitor) resource.label += type.empty() ? "monitor" : " monitor";
  if (is_address(id)) resource.label += fmt::format(" <{:#x}>", id);
  return resource;
}

DumpedLocks::DumpedLocks(const Scene& scene, WaitGraph& graph) : scene_(scene), graph_(graph) {
  bool names_owners = false;
  for (ThreadIndex index = 0; index < scene.threads.size(); ++index) {
    const DumpedThread* dumped = scene.threads[index].dumped;
    if (dumped == nullptr) continue;
    names_owners = names_owners || (dumped->wait && (dumped->wait->owner_id || !dumped->wait->owner_name.empty()));
    for (const HeldLock& held : dumped->held) {
      if (held.lock.id != 0) held_.insert({{held.lock.id, held.lock.class_name}, {index, &held}});
    }
  }
  for (ThreadIndex index = 0; names_owners && index < scene.threads.size(); ++index) {
    const DumpedThread* dumped = scene.threads[index].dumped;
    if (dumped == nullptr) continue;
    by_name_.emplace(dumped->name, index);
    if (dumped->id) by_id_.emplace(*dumped->id, index);
  }
}

std::vector<Hold> DumpedLocks::holds_on(ThreadIndex waiter, const LockWait& wait, bool is_monitor) const {
  if (const auto owner = wait.owner_id ? by_id_.find(*wait.owner_id) : by_id_.end(); owner != by_id_.end()) {
    return {{.thread = owner->second}};
  }
  std::vector<Hold> holds;
  for (auto [entry, end] = held_.equal_range({wait.lock.id, wait.lock.class_name}); entry != end; ++entry) {
    const auto [thread, held] = entry->second;
    // Two dumps may number their locks in different ways.
    if (held->is_monitor == is_monitor && scene_.threads[thread].dump == scene_.threads[waiter].dump) {
      holds.push_back({.thread = thread, .line = held->line});
    }
  }
  if (holds.empty() && !wait.owner_name.empty()) {
    for (auto [entry, end] = by_name_.equal_range(wait.owner_name); entry != end; ++entry) {
      holds.push_back({.thread = entry->second});
    }
  }
  // A monitor is re-entrant, so a thread that seems to wait for its own has only just been given it.
  if (is_monitor) std::erase_if(holds, [&](const Hold& hold) { return hold.thread == waiter; });
  return holds;
}

std::optional<ResourceIndex> DumpedLocks::awaited_by(ThreadIndex waiter, ResourceKind kind) {
  const Thread& thread = scene_.threads[waiter];
  const LockWait* wait = thread.dumped_wait();
  if (wait == nullptr) return std::nullopt;
  const Key key{wait->lock.id, wait->lock.class_name};
  if (const auto known = added_.find(key); known != added_.end()) return known->second;

  Resource resource = lock_resource(kind, wait->lock.class_name, wait->lock.id);
  resource.holds = holds_on(waiter, *wait, kind == ResourceKind::Monitor);
  if (resource.holds.empty()) return std::nullopt;
  const Thread& holder = scene_.threads[resource.holds.front().thread];
  if (resource.holds.size() > 1) {
    resource.doubts.push_back({"The dump does not tell which of several threads holds " + resource.label + ".",
                               std::string(kTakeThreadDump)});
  } else if (holder.moved) {
    resource.doubts.push_back({"The holder of " + resource.label + " moved on between the thread dump and the heap.",
                               std::string(kTakeThreadDumps)});
  } else if (!thread.dump->is_snapshot && !holder.seen_twice) {
    resource.doubts.push_back(
        {"This kind of dump looks at one thread after another, so it may show waits that "
         "never coincided.",
         std::string(kTakeThreadDump)});
  }
  const ResourceIndex index = graph_.add(std::move(resource));
  if (wait->lock.id != 0) added_.emplace(key, index);
  return index;
}

}  // namespace dumpsleuth
