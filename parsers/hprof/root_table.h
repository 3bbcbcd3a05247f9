#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/hprof/scan.h"
#include "parsers/long_text_hash.h"

namespace dumpsleuth::hprof {

// A dump's GC roots, and the threads that they describe.
class RootTable {
 public:
  // `chunks` must outlive this.
  RootTable(std::span<const Chunk> chunks, const Outline& outline, const ClassTable& classes, Names& names);

  std::vector<GcRoot> roots() const;
  std::span<const HeapThread> threads() const { return threads_; }

 private:
  // `records` is room to work in.
  Stack read_stack(std::uint32_t serial, const Outline& outline, const ClassTable& classes, Names& names,
                   std::string& records);
  template <typename Visit>
  void for_each_root(Visit visit) const;
  // The number of the thread whose local the root is, or else 0.
  std::size_t thread_of(const Record& root) const;
  // -1 when unknown.
  static int frame_of(const Record& local, const HeapThread& thread);

  Dump dump_;
  std::span<const Chunk> chunks_;
  SerialMap thread_by_key_;  // Numbered from 1.
  std::vector<HeapThread> threads_;
  // HotSpot numbers each thread's frames anew, so equal stacks are told by the content of their frames' records.
  std::unordered_map<std::string, std::vector<Frame>, LongTextHash> stacks_;
};

}  // namespace dumpsleuth::hprof
