#pragma once

#include <cstdint>
#include <optional>

#include "parsers/threads/text/dialect.h"
#include "parsers/threads/text/lines.h"

// Headers that no dialect reads. Most products print ThreadInfo in a layout of their own: a line with the thread's
// name, its fields on that line or the next few, and then its frames.
namespace dumpsleuth::threads {

struct HeaderShape;

struct LooseHeader {
  ThreadEntry entry;
  const HeaderShape* shape = nullptr;  // The headers of one dump have the same.
  const Dialect* dialect = nullptr;
  bool has_stack = false;  // Without one it is a header only among others of its shape.
};

// The current line as a header, if the lines below bear that out.
std::optional<LooseHeader> loose_header_at(const Lines& lines, DumpStorage& storage);

struct FirstHeader {
  Lines lines;
  std::uint32_t orphan_line = 0;  // A frame right above it, of a thread whose header was not recognised.
};

// Given a line that ends like a frame, the first header of the threads that lead up to it, with the log's prefix
// learnt. Does not look at `floor` or above it.
std::optional<FirstHeader> find_header_above(Lines frame, std::uint32_t floor, DumpStorage& storage);

// Whether the line is a label and a value that say nothing of a state or a lock: "Priority: 5".
bool is_idle_field(std::string_view line);

}  // namespace dumpsleuth::threads
