#include "analyzers/scene/same_jvm.h"

#include <algorithm>
#include <unordered_map>

#include "analyzers/java/object.h"
#include "analyzers/privacy/thread_names.h"

namespace dumpsleuth {
namespace {

// Only the stem is the same in every capture: heap.json has no more, a task renames its thread, and JDK 8 cuts a long
// name. Beyond ASCII, a thread dump has the platform's encoding and a heap Unicode, so such names say nothing.
std::size_t hash_of_name(std::string_view name) {
  const std::string stem = thread_name_stem(name);
  const bool is_ascii = std::none_of(stem.begin(), stem.end(), [](unsigned char c) { return c > 0x7F; });
  return stem.empty() || !is_ascii ? 0 : std::hash<std::string>{}(stem);
}

struct Votes {
  int agree = 0;
  int differ = 0;

  template <typename T>
  void compare(T a, T b) {
    if (a != 0 && b != 0) ++(a == b ? agree : differ);
  }
};

}  // namespace

JvmIdentity identity_of(const ThreadDump& dump) {
  JvmIdentity identity{.pid = dump.pid};
  for (const DumpedThread& thread : dump.threads) {
    if (thread.is_virtual) continue;
    identity.threads.push_back({hash_of_name(thread.name), thread.id, thread.vm_address});
  }
  return identity;
}

JvmIdentity identity_of(const Heap& heap) {
  JvmIdentity identity;
  for (const HeapThread& roots : heap.threads()) {
    const JavaObject thread(heap, roots.object);
    identity.threads.push_back({hash_of_name(thread["name"].text(TextKind::ThreadName).value_or("")),
                                thread["tid"].integer(),
                                static_cast<std::uint64_t>(thread["eetop"].integer().value_or(0))});
  }
  return identity;
}

Kinship compare_jvms(const JvmIdentity& a, const JvmIdentity& b) {
  if (a.pid && b.pid && a.pid != b.pid) return Kinship::Different;

  std::unordered_map<std::int64_t, const ThreadIdentity*> by_id;
  std::unordered_map<std::size_t, const ThreadIdentity*> by_name;
  for (const ThreadIdentity& thread : b.threads) {
    if (thread.id) by_id.emplace(*thread.id, &thread);
    if (thread.name_hash != 0) by_name.emplace(thread.name_hash, &thread);
  }
  Votes addresses;
  Votes names;
  Votes ids;
  for (const ThreadIdentity& thread : a.threads) {
    const auto same_id = thread.id ? by_id.find(*thread.id) : by_id.end();
    const auto same_name = by_name.find(thread.name_hash);
    if (same_id != by_id.end()) {
      addresses.compare(thread.vm_address, same_id->second->vm_address);
      names.compare(thread.name_hash, same_id->second->name_hash);
    } else if (same_name != by_name.end() && !(thread.id && same_name->second->id)) {
      addresses.compare(thread.vm_address, same_name->second->vm_address);
    }
    if (same_name != by_name.end()) ids.compare(thread.id.value_or(0), same_name->second->id.value_or(0));
  }

  // A thread keeps its native address for life, and address-space randomisation gives each run others.
  if (addresses.agree + addresses.differ > 0) {
    return addresses.agree > addresses.differ ? Kinship::Same : Kinship::Different;
  }
  // Threads can be renamed, and names reused; but in one JVM not most of them, and not both at once.
  const bool renumbered = names.differ >= 2 && ids.differ >= 2 && names.differ * 4 > names.agree;
  return renumbered || names.differ > names.agree ? Kinship::Different : Kinship::Unknown;
}

}  // namespace dumpsleuth
