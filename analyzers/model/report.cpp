#include "analyzers/model/report.h"

#include <array>

#include "analyzers/words.h"

namespace dumpsleuth {
namespace {

struct KindTraits {
  std::string_view name;
  Verdict verdict;
  Severity severity;
};

// In the order of FindingKind.
constexpr std::array<KindTraits, 10> kKindTraits{{
    {"deadlock", Verdict::Deadlock, Severity::Error},
    {"pinned-carriers", Verdict::Deadlock, Severity::Error},
    {"leak", Verdict::Leak, Severity::Error},
    {"stuck-creation", Verdict::Stall, Severity::Error},
    {"lost-wakeup", Verdict::Stall, Severity::Error},
    {"stuck-holders", Verdict::Stall, Severity::Error},
    {"timed-deadlock", Verdict::Starvation, Severity::Error},
    {"saturation", Verdict::Starvation, Severity::Warning},
    {"contention", Verdict::Starvation, Severity::Warning},
    {"unexplained-wait", Verdict::Inconclusive, Severity::Error},
}};

template <typename Enum>
std::string_view word_for(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<std::size_t>(value)];
}

const KindTraits& traits_of(FindingKind kind) { return kKindTraits.at(static_cast<std::size_t>(kind)); }

}  // namespace

std::string_view to_string(Verdict verdict) {
  return word_for(verdict, {"deadlock", "leak", "stall", "starvation", "inconclusive", "healthy"});
}

std::string_view to_string(Certainty certainty) { return word_for(certainty, {"proven", "likely"}); }

std::string_view to_string(Severity severity) { return word_for(severity, {"error", "warning"}); }

std::string_view to_string(Role role) {
  return word_for(role, {"deadlocked", "blocked", "waiting", "working", "idle"});
}

std::string_view to_string(ResourceKind kind) {
  return word_for(kind, {"pool", "monitor", "lock", "read-write-lock", "semaphore", "class-initialisation",
                         "thread-exit", "future", "executor", "carriers"});
}

std::string counted_resources(ResourceKind kind, std::size_t count) {
  // In the order of ResourceKind.
  constexpr std::array<std::string_view, 10> kNouns{
      "pool",        "monitor", "lock",     "read-write lock", "semaphore", "class initialisation",
      "thread exit", "future",  "executor", "carrier pool"};
  return counted(count, kNouns.at(static_cast<std::size_t>(kind)));
}

std::string_view to_string(FindingKind kind) { return traits_of(kind).name; }
Verdict verdict_of(FindingKind kind) { return traits_of(kind).verdict; }
Severity severity_of(FindingKind kind) { return traits_of(kind).severity; }

}  // namespace dumpsleuth
