#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/heap/heap.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// Figures that never fall during a thread's life.
struct ThreadOdometer {
  std::optional<double> age_seconds;
  std::optional<double> cpu_ms;
  std::optional<std::int64_t> blocked_count;
  std::optional<std::int64_t> waited_count;
};

struct ThreadIdentity {
  std::size_t name_hash = 0;  // Of the name's stem; 0 when that cannot be compared.
  std::optional<std::int64_t> id;
  std::uint64_t vm_address = 0;

  ThreadOdometer odometer;
  ThreadState state = ThreadState::Unknown;
  std::size_t awaited_hash = 0;  // Of the class of the lock that it waits for; 0 when none is shown.
  bool is_deadlocked = false;    // In a cycle of locks that no timeout or interrupt can break.
  bool has_frames = false;
};

// What tells one run of a JVM from another, and one moment of it from another. Refers to nothing in the capture.
struct JvmIdentity {
  std::optional<std::int64_t> pid;
  std::vector<ThreadIdentity> threads;  // Ordered by id.
  bool lists_every_thread = false;
};

JvmIdentity identity_of(const ThreadDump& dump);
JvmIdentity identity_of(const Heap& heap);

// Unknown when nothing contradicts, but two runs of one program would look as alike.
enum class Kinship : std::uint8_t { Same, Different, Unknown };

Kinship compare_jvms(const JvmIdentity& a, const JvmIdentity& b);

// Whether the threads show that, if both are of one JVM, `a` was taken first: their figures are lower, or `b` has a
// deadlock that `a` lacks. When each was taken before the other, they are of two JVMs.
bool was_taken_before(const JvmIdentity& a, const JvmIdentity& b);

// Whether `a` has a thread that `b` lacks though it has younger ones, which has then most likely ended between them.
bool seems_taken_before(const JvmIdentity& a, const JvmIdentity& b);

}  // namespace dumpsleuth
