#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace dumpsleuth::threads {

inline constexpr std::string_view kStackNumberKey = "#";

struct CondensedDump {
  std::string json;
  std::size_t stacks = 0;  // With the repeats.
};

// Thread.dump_to_file's JSON is mostly indentation and the same few stacks, which the JSON parser is slow to get
// through. This leaves out the first and the time of each thread, numbers each stack under kStackNumberKey, and keeps
// its "stack" only the first time.
CondensedDump with_shared_stacks(std::string_view document);

}  // namespace dumpsleuth::threads
