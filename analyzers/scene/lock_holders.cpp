#include "analyzers/scene/lock_holders.h"

namespace dumpsleuth {

LockHolders::LockHolders(const ThreadDump& dump) {
  const auto for_each_thread = [&](auto visit) {
    for (const auto* list : {&dump.threads, &dump.mounted, &dump.reported_only}) {
      for (const DumpedThread& thread : *list) visit(thread);
    }
  };
  bool names_owners = false;
  for_each_thread([&](const DumpedThread& thread) {
    names_owners = names_owners || (thread.wait && (thread.wait->owner_id || !thread.wait->owner_name.empty()));
    for (const HeldLock& held : thread.held) {
      if (held.lock.id != 0) by_lock_.emplace(std::tuple(held.lock.id, held.is_monitor, held.lock.class_name), &thread);
    }
  });
  if (!names_owners) return;
  for_each_thread([&](const DumpedThread& thread) {
    if (thread.id) by_id_.emplace(*thread.id, &thread);
    by_name_.emplace(thread.name, &thread);
  });
}

std::vector<const DumpedThread*> LockHolders::candidates(const LockWait& wait) const {
  if (const auto owner = wait.owner_id ? by_id_.find(*wait.owner_id) : by_id_.end(); owner != by_id_.end()) {
    return {owner->second};
  }
  std::vector<const DumpedThread*> found;
  const auto add = [&](auto range) {
    for (auto entry = range.first; entry != range.second; ++entry) found.push_back(entry->second);
  };
  add(by_lock_.equal_range({wait.lock.id, wait.kind != WaitKind::Park, wait.lock.class_name}));
  if (found.empty() && !wait.owner_name.empty()) add(by_name_.equal_range(wait.owner_name));
  return found;
}

const DumpedThread* LockHolders::find(const LockWait& wait) const {
  const std::vector<const DumpedThread*> found = candidates(wait);
  return found.size() == 1 ? found.front() : nullptr;
}

}  // namespace dumpsleuth
