#pragma once

#include <memory>

#include "analyzers/model/finding.h"
#include "analyzers/waits/investigation.h"

namespace dumpsleuth {

// Why finding nothing is not health.
enum class Unseen : std::uint8_t {
  Nothing,
  LostEvidence,
  NoThreads,  // The heap evidence does not show what they are doing.
  SomeThreads,
  VirtualThreads,
  ClassInitialisation,
  LaterMoments,  // The JVM stopped answering.
};

// What one moment of one JVM comes to.
struct Judgement {
  std::unique_ptr<const Investigation> investigation;
  std::vector<Finding> findings;  // One for each distinct bug, root cause first.
  Verdict verdict = Verdict::Inconclusive;
  Certainty certainty = Certainty::Likely;
  Unseen unseen = Unseen::Nothing;

  const Scene& scene() const { return investigation->scene; }
  const WaitGraph& graph() const { return investigation->graph; }
  bool has_error() const { return !findings.empty() && findings.front().severity == Severity::Error; }
};

Judgement judge(const Captures& captures);

}  // namespace dumpsleuth
