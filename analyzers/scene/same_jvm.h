#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/heap/heap.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

struct ThreadIdentity {
  std::size_t name_hash = 0;  // Of the name's stem; 0 when that cannot be compared.
  std::optional<std::int64_t> id;
  std::uint64_t vm_address = 0;
};

// What tells one run of a JVM from another. Refers to nothing in the capture.
struct JvmIdentity {
  std::optional<std::int64_t> pid;
  std::vector<ThreadIdentity> threads;
};

JvmIdentity identity_of(const ThreadDump& dump);
JvmIdentity identity_of(const Heap& heap);

// Unknown when nothing contradicts, but two runs of one program would look as alike.
enum class Kinship : std::uint8_t { Same, Different, Unknown };

Kinship compare_jvms(const JvmIdentity& a, const JvmIdentity& b);

}  // namespace dumpsleuth
