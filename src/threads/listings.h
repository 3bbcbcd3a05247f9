#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analyzers/scene/stack_groups.h"
#include "src/output/terminal.h"

// The formats of the `threads` command.
namespace dumpsleuth {

std::string text_listing(std::span<const GroupedDump> dumps, bool with_idle, const Style& style);

// Described by schemas/threads.schema.json. Idle groups are marked, not left out.
std::string json_listing(std::span<const GroupedDump> dumps);

// A line for each stack, outermost frame first, with its number of threads over all dumps: what flame graph tools read.
std::string folded_listing(std::span<const GroupedDump> dumps, bool with_idle);

// "file:LINE", or the file alone for line 0.
std::string place(std::string_view file, std::uint32_t line);

}  // namespace dumpsleuth
