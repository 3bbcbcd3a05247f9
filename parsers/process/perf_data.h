#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "parsers/process/process_sample.h"

namespace dumpsleuth {

// HotSpot's performance counters, which `jstat` shows. What cannot be read is left out.
class PerfData {
 public:
  // The file /tmp/hsperfdata_USER/PID of a JVM on this machine. It is current even when the JVM does not answer.
  static PerfData from_memory(std::string_view bytes);

  std::string_view text(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;

  // Garbage included. It may be as old as the last collection.
  std::optional<std::uint64_t> heap_used_bytes() const;
  // `epoch_seconds` is when the counters were read.
  std::optional<CollectorCounters> collector(double epoch_seconds) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace dumpsleuth
