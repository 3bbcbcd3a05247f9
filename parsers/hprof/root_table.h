#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/hprof/class_table.h"

namespace dumpsleuth::hprof {

// A dump's GC roots, and the threads that they describe.
class RootTable {
 public:
  // `records` are those of all roots.
  RootTable(std::span<const Record> records, const Outline& outline, const ClassTable& classes, Names& names);

  const std::vector<GcRoot>& roots() const { return roots_; }
  std::span<const HeapThread> threads() const { return threads_; }

 private:
  Stack read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names);

  std::vector<GcRoot> roots_;
  std::vector<HeapThread> threads_;
  IdMap<Stack> stack_by_serial_;
  // HotSpot numbers each thread's frames anew, so equal stacks are told by the content of their frames' records.
  std::unordered_map<std::string, std::vector<Frame>> stacks_;
};

}  // namespace dumpsleuth::hprof
