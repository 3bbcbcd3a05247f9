#pragma once

#include <cstdint>
#include <string_view>

// What the keys mean in the JSON that products make of ThreadInfo.
namespace dumpsleuth::threads {

enum class JsonKey : std::uint8_t {
  Other,
  // Of a thread. The first two are an owner's too.
  Name,
  Id,
  NativeId,
  State,
  Daemon,
  Virtual,
  Deadlocked,  // A thread's flag, or a list of threads or of their ids.
  BlockedCount,
  WaitedCount,
  CpuTime,
  Stack,
  AwaitedLock,
  Owner,
  OwnerName,
  OwnerId,
  HeldMonitors,
  HeldSynchronizers,
  HeldLocks,  // Of both kinds.
  // Of a frame or a lock.
  ClassName,
  Method,
  File,
  Line,
  IsNative,
  IdentityHash,
  Depth,
  Skipped,  // Repeats what is said elsewhere.
};

// Case, dashes and underscores do not matter: "thread-id" is "threadId".
JsonKey meaning_of(std::string_view key);

}  // namespace dumpsleuth::threads
