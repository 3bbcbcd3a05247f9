#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/heap/memory_account.h"

// What is wrong with a JVM's memory.
namespace dumpsleuth {

// An owner in two heaps. One that a heap does not list counts as empty there.
struct OwnerChange {
  MemoryOwner after;
  std::uint64_t entries_before = 0;
  std::uint64_t bytes_before = 0;
  std::uint64_t native_bytes_before = 0;
  bool limit_has_risen = false;  // So it is only the size at which a table is enlarged.

  // In the heap and outside it.
  std::int64_t more_bytes() const {
    return static_cast<std::int64_t>(after.bytes + after.native_bytes - bytes_before - native_bytes_before);
  }
};

// A thread of the heap or of a thread dump.
struct MemoryThread {
  std::string name;
  std::optional<std::int64_t> id;
  ObjectId object = 0;  // When it is the heap that shows this.
  Stack stack;
  int own_frame = -1;  // The application's innermost, where a heap has told its classes from those of libraries.
};

// A thread that has run out of memory, or that waits for some to be freed.
struct FailedAllocation {
  MemoryThread thread;
  MemoryKind kind = MemoryKind::Unknown;
  bool has_thrown = true;
};

// How much of the latest stretch of time the collector took.
struct CollectorLoad {
  double seconds = 0;
  double collector_seconds = 0;  // Of CPU; or, with `full_collections`, that the application stood still.
  double all_cpu_seconds = 0;
  std::uint64_t full_collections = 0;
  bool is_since_start = false;  // One dump shows only that.
  bool is_sustained = false;    // It cannot be one concurrent cycle, or the writing of a heap dump.
};

// Thousands of threads at one place. Their stacks take memory that no dump counts.
struct ThreadCrowd {
  MemoryThread example;
  std::size_t threads = 0;
};

struct MemoryTrouble {
  enum class Kind : std::uint8_t {
    FullHeap,
    LargeAllocation,  // In a heap that has room.
    DirectMemory,
    ClassLoaders,
    Finalizer,
    NativeThreads,
    Growth,
    BusyCollector,  // In a heap that is not known to be full.
    PastError,
  };
  Kind kind = Kind::FullHeap;
  bool is_error = true;
  bool has_run_out = false;  // An OutOfMemoryError was thrown, now or earlier.
  std::vector<FailedAllocation> failures;
  std::optional<CollectorLoad> collector;
  // Of the memory that this is about, where the evidence says.
  std::optional<std::uint64_t> used_bytes;
  std::optional<std::uint64_t> max_bytes;
  std::optional<MemoryOwner> owner;
  std::optional<ThreadCrowd> crowd;   // In place of an owner.
  std::optional<OwnerChange> growth;  // Of that owner.
  std::optional<std::int64_t> growth_ms;
  std::optional<MemoryThread> user;    // The thread of the owner's `used_at`.
  std::vector<MemoryThread> culprits;  // Those whose own doing it is, which the one that threw seldom is.
};

struct MemoryDiagnosis {
  std::optional<MemoryAccount> account;  // Of the latest heap, if it was looked into.
  std::optional<MemoryTrouble> trouble;
};

}  // namespace dumpsleuth
