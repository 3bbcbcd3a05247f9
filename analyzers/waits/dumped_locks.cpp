#include "analyzers/waits/dumped_locks.h"

#include "analyzers/grouping.h"
#include "analyzers/java/names.h"

namespace dumpsleuth {

Resource lock_resource(ResourceKind kind, std::string_view class_name, std::uint64_t id) {
  std::string_view type = simple_name(class_name);
  // ReentrantLock$NonfairSync is a ReentrantLock to its user.
  if (kind != ResourceKind::Monitor && type.ends_with("Sync")) type = type.substr(0, type.rfind('$'));
  Resource resource{.kind = kind,
                    .type = without_generated_parts(type),
                    .shown_id = is_address(id) ? id : 0,
                    .is_class_monitor = class_name.starts_with("java.lang.Class for"),
                    .keeps_no_owner = type == "StampedLock"};
  if (resource.type.ends_with(';')) resource.type.replace(resource.type.size() - 1, 1, "[]");
  return resource;
}

std::vector<ThreadIndex> DumpedLocks::holders_of(ThreadIndex waiter, const LockWait& wait) {
  const ThreadDump* dump = scene_.threads[waiter].dump;
  const std::vector<const DumpedThread*> entries = holders_.try_emplace(dump, *dump).first->second.candidates(wait);
  if (entries.empty()) return {};
  for (ThreadIndex index = by_entry_.empty() ? 0 : scene_.threads.size(); index < scene_.threads.size(); ++index) {
    by_entry_.emplace(scene_.threads[index].dumped, index);
  }
  std::vector<ThreadIndex> holders;
  for (const DumpedThread* entry : entries) {
    if (const auto holder = by_entry_.find(entry); holder != by_entry_.end()) holders.push_back(holder->second);
  }
  // A monitor is re-entrant, so a thread that seems to wait for its own has only just been given it.
  if (wait.kind != WaitKind::Park) std::erase(holders, waiter);
  sort_unique(holders);
  return holders;
}

std::optional<ResourceIndex> DumpedLocks::awaited_by(ThreadIndex waiter, ResourceKind kind) {
  const Thread& thread = scene_.threads[waiter];
  const LockWait* wait = thread.dumped_wait();
  if (wait == nullptr) return std::nullopt;
  const std::pair key(wait->lock.id, wait->lock.class_name);
  if (const auto known = added_.find(key); known != added_.end()) return known->second;

  const std::vector<ThreadIndex> holders = holders_of(waiter, *wait);
  if (holders.empty()) return std::nullopt;
  Resource resource = lock_resource(kind, wait->lock.class_name, wait->lock.id);
  resource.add_holds(holders, Basis::Read);
  const Thread& holder = scene_.threads[holders.front()];
  if (holders.size() > 1) resource.gaps.insert(Gap::LockOwnerAmbiguous);
  if (holder.moved) resource.gaps.insert(Gap::LockOwnerMoved);
  if (!thread.dump->is_snapshot && !holder.history.seen_twice) resource.gaps.insert(Gap::NotOneInstant);
  const ResourceIndex index = graph_.add(std::move(resource));
  if (wait->lock.id != 0) added_.emplace(key, index);
  return index;
}

}  // namespace dumpsleuth
