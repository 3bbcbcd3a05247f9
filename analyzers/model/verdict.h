#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace dumpsleuth {

// Worst first.
enum class Verdict : std::uint8_t { Deadlock, Memory, Leak, Spin, Stall, Starvation, Inconclusive, Healthy };
enum class Certainty : std::uint8_t { Proven, Likely };
enum class Severity : std::uint8_t { Error, Warning };

enum class FindingKind : std::uint8_t {
  Deadlock,
  PinnedCarriers,
  Memory,
  Leak,
  ThreadLeak,
  Spin,
  StuckCreation,
  LostWakeup,
  StoppedPool,
  StuckHolders,
  SilentPeer,
  LostSignal,
  UnansweredWait,
  StuckShutdown,
  CannotExit,
  TimedDeadlock,
  Saturation,
  Contention,
  UnexplainedWait,
  Suspect,
};

// The fixed words of the JSON report: "deadlock", "proven", "stuck-creation", ...
std::string_view to_string(Verdict verdict);
std::string_view to_string(Certainty certainty);
std::string_view to_string(Severity severity);
std::string_view to_string(FindingKind kind);
std::optional<FindingKind> finding_kind_named(std::string_view word);

Verdict verdict_of(FindingKind kind);

}  // namespace dumpsleuth
