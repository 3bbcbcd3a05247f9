#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/model/memory.h"
#include "analyzers/model/verdict.h"
#include "analyzers/model/wait_graph.h"

namespace dumpsleuth {

// One step of a cycle: the thread waits for the resource, which the next step's thread holds.
struct Hop {
  ThreadIndex thread = 0;
  ResourceIndex resource = 0;
  ResourceIndex held_as = 0;  // What the next thread holds: `resource`, or an executor that it is behind.
};

// What shows that a wait is a hang, where the graph alone does not.
enum class Sign : std::uint8_t {
  None,
  Lasted,
  LastedWithOthersBehind,
  Reported,  // By a watchdog.
  LoopWaits,
  EveryWorker,
  Lifelong,  // The threads are old, and have used next to no CPU.
  NobodyRuns,
  NoTimeouts,  // The heap shows every holder in I/O without one.
  NobodyReaches,
  Cancelled,  // The task runs on, though its caller has given up.
};

// Threads of one kind that pile up.
struct Pile {
  std::size_t pools = 0;  // That they belong to; 0 for bare threads.
  std::size_t in_first_dump = 0;
  std::vector<std::vector<ThreadIndex>> companions;  // Other kinds that grow with them, and may say whose they are.
};

// One fault, as data. src/wording/ puts it into words.
struct Finding {
  FindingKind kind = FindingKind::Suspect;
  Severity severity = Severity::Error;
  Sign sign = Sign::None;
  std::vector<ThreadIndex> culprits;     // Those that others wait for, or that are stuck at the end of the chain.
  std::vector<ThreadIndex> waiters;      // All that wait in the graph because of it, culprits too.
  std::vector<ResourceIndex> resources;  // All that they wait for.
  std::vector<ResourceIndex> roots;      // Those at the cause, on whose edges the finding rests.
  std::vector<Hop> cycle;
  Pile pile;
  std::shared_ptr<const MemoryDiagnosis> memory;

  Gaps doubts;               // Those that the detector knows of, beyond the roots' own.
  std::optional<Gaps> gaps;  // All of them. Set by weigh_certainty alone.

  std::string fingerprint;
  std::vector<std::string> aliases;  // Other fingerprints by which a baseline may know it.

  Certainty certainty() const { return gaps && gaps->empty() ? Certainty::Proven : Certainty::Likely; }
};

// What the graph shows to be final for a thread, without guesses.
enum class Fate : std::uint8_t {
  Open,
  Blocked,     // Can never proceed, and holds nothing that such a thread waits for.
  Deadlocked,  // Can never proceed, and holds something that such a thread waits for.
};

}  // namespace dumpsleuth
