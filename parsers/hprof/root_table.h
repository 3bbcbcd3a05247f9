#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/hprof/scan.h"

namespace dumpsleuth::hprof {

// A dump's GC roots, and the threads that they describe.
class RootTable {
 public:
  // `chunks` must outlive this.
  RootTable(std::span<const Chunk> chunks, const Outline& outline, const ClassTable& classes, Names& names);

  std::vector<GcRoot> roots() const;
  std::span<const HeapThread> threads() const { return threads_; }

 private:
  struct StackReading {
    IdMap<Stack> by_serial;
    std::string records;
  };

  Stack read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names,
                   StackReading& reading);
  template <typename Visit>
  void for_each_root(Visit visit) const;
  // The index of the thread whose local the root is, and the local. Nothing for other roots.
  std::optional<std::pair<std::size_t, Local>> as_local(const Record& root) const;

  Dump dump_;
  std::span<const Chunk> chunks_;
  IdMap<std::size_t> thread_by_key_;
  std::vector<HeapThread> threads_;
  // HotSpot numbers each thread's frames anew, so equal stacks are told by the content of their frames' records.
  std::unordered_map<std::string, std::vector<Frame>> stacks_;
};

}  // namespace dumpsleuth::hprof
