#pragma once

#include <optional>
#include <string_view>

#include "parsers/threads/dump_storage.h"

// The ways in which tools spell a frame.
namespace dumpsleuth::threads {

// A FrameParser for StackTraceElement's "at app//a.B.run(B.java:7)", with or without "at", and for its relatives:
// "a/B.run(I)V(B.java:7)", "a.B.run(int) B.java:7", "a.B.run line: 7", and those with a remark before or after.
std::optional<Frame> parse_frame(std::string_view text, DumpStorage& storage);

// Whether the line ends with a place in source code, as most frames do. Quick enough for each line of a log.
bool ends_like_frame(std::string_view line);

}  // namespace dumpsleuth::threads
