#pragma once

#include <optional>
#include <span>

#include "analyzers/model/memory.h"
#include "parsers/process/process_sample.h"
#include "parsers/threads/thread_dump.h"

namespace dumpsleuth {

// Nothing unless the collector takes most of the time or of the CPU. `dumps` are in order.
std::optional<CollectorLoad> find_collector_load(std::span<const ThreadDump* const> dumps,
                                                 std::span<const ProcessSample> samples);

}  // namespace dumpsleuth
