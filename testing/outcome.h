#pragma once

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <set>
#include <string>

#include "analyzers/analyze.h"
#include "analyzers/java/names.h"
#include "testing/staged_jvm.h"

// What the analysis makes of a staged JVM, in forms that are short to compare.
namespace dumpsleuth::testing {

// "deadlock proven [a b]", "silent-peer error [web-*]", "suspect warning []": the first finding and its culprits.
// Without findings, the verdict: "healthy proven", "healthy" or "inconclusive".
inline std::string outcome(const Analysis& analysis) {
  const bool is_proven = analysis.certainty == Certainty::Proven;
  if (analysis.findings.empty()) return fmt::format("{}{}", to_string(analysis.verdict), is_proven ? " proven" : "");
  const Finding& finding = analysis.findings.front();
  std::set<std::string> culprits;
  for (const ThreadIndex thread : finding.culprits)
    culprits.insert(without_numbers(analysis.scene().threads[thread].name));
  return fmt::format("{} {} [{}]", to_string(finding.kind),
                     is_proven && analysis.has_error() ? "proven" : to_string(finding.severity),
                     fmt::join(culprits, " "));
}

// An analysis with the evidence that it refers to.
struct Judged {
  explicit Judged(const StagedJvm& jvm) : evidence(jvm.evidence()), analysis(analyze(evidence)) {}

  const Thread& first_thread() const { return analysis.scene().threads.at(0); }

  Evidence evidence;
  Analysis analysis;
};

inline std::string outcome(const StagedJvm& jvm) { return outcome(Judged(jvm).analysis); }

inline bool is_error(const StagedJvm& jvm) { return Judged(jvm).analysis.has_error(); }

// Of the first finding, if that is an error.
inline Sign sign_of(const StagedJvm& jvm) {
  const Judged judged(jvm);
  return judged.analysis.has_error() ? judged.analysis.findings.front().sign : Sign::None;
}

// Whether this keeps the first finding from being proven.
inline bool has_gap(const StagedJvm& jvm, Gap gap) { return Judged(jvm).analysis.findings.at(0).gaps->contains(gap); }

// How it is known who holds what the first finding rests on.
inline std::set<Basis> bases_of(const StagedJvm& jvm) {
  const Judged judged(jvm);
  std::set<Basis> bases;
  for (const ResourceIndex root : judged.analysis.findings.at(0).roots) {
    for (const Hold& hold : judged.analysis.graph().resources[root].holds) bases.insert(hold.basis);
  }
  return bases;
}

}  // namespace dumpsleuth::testing
