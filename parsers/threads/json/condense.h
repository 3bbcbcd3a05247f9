#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace dumpsleuth::threads {

inline constexpr std::string_view kStackNumberKey = "#";
inline constexpr std::string_view kModelNumberKey = "=";

// A thread whose entry differs from an earlier one, its model, only in these.
struct Twin {
  std::size_t model = 0;
  std::string_view id;
  std::string_view name;
  std::string_view blocker;  // Of the same class; empty if it is the same object.
};

struct CondensedDump {
  std::string json;
  std::vector<Twin> twins;  // They point into the document.
  std::size_t stacks = 0;   // With the repeats.
};

// Thread.dump_to_file's JSON is mostly indentation and the same few entries, which the JSON parser is slow to get
// through. This leaves out the first and the time of each thread, numbers each stack under kStackNumberKey, and keeps
// its "stack" only the first time. A twin's entry becomes its index in `twins`, and a model has kModelNumberKey.
CondensedDump condense_jcmd_json(std::string_view document);

}  // namespace dumpsleuth::threads
