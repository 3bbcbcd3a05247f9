#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "parsers/evidence.h"
#include "parsers/input/walk.h"
#include "src/fail_on.h"
#include "src/wording/report.h"

// What is kept of many incidents: little enough for any number of them, and all of it is in their JSON reports.
namespace dumpsleuth {

struct FindingSummary {
  FindingKind kind = FindingKind::UnexplainedWait;
  Severity severity = Severity::Error;
  Certainty certainty = Certainty::Likely;
  std::string fingerprint;
  std::vector<std::string> aliases;
  std::string title;
  std::string summary;
  std::string cause;
  std::string advice;  // The first piece; may be empty.
  bool in_baseline = false;

  bool is_known_as(std::string_view name) const { return name == fingerprint || std::ranges::count(aliases, name) > 0; }
  bool counts_as_failure(FailOn threshold) const { return !in_baseline && fails(threshold, severity); }
};

struct IncidentSummary {
  std::string name;                // Unique in its batch.
  std::vector<std::string> files;  // Sorted; never empty.
  std::string error;               // Why it could not be analysed, or else a blind spot that fails it.
  std::string blind_spot;          // What of its evidence was lost.
  Verdict verdict = Verdict::Inconclusive;
  Certainty certainty = Certainty::Likely;
  std::string summary;
  std::vector<FindingSummary> findings;
  std::string page;  // The address of its HTML report, if one was written.

  // Otherwise it has only its name, files and error.
  bool was_analysed() const { return error.empty() || !blind_spot.empty(); }
  bool counts_as_failure(FailOn threshold) const;
};

struct BaselineEntry {
  std::string fingerprint;
  std::string title;
};

struct Batch {
  std::vector<IncidentSummary> incidents;
  std::vector<IncidentSummary> earlier;  // From JSON reports, until `settle` adds them to `incidents`.
  std::vector<SkippedFile> skipped;
  std::vector<BaselineEntry> stale;     // In the baseline, and in no incident.
  std::size_t former_entries_used = 0;  // `v1` fingerprints that accepted a finding.

  void absorb(Batch other);
  // Orders and names the incidents, so that the result does not depend on how the work was divided.
  void settle();
  void apply_baseline(const std::vector<BaselineEntry>& baseline);
  // Gives an error to each incident that has a blind spot and no failing finding. Comes after the baseline.
  void fail_blind_incidents(FailOn threshold);
};

// The incidents that share a fingerprint. It points into its batch.
struct Cluster {
  const FindingSummary* finding = nullptr;  // The first that is proven, or else the first.
  std::vector<const IncidentSummary*> incidents;
};

// New before known, errors before warnings, explained before unexplained, and then the commonest first.
std::vector<Cluster> ranked_clusters(const Batch& batch);

IncidentSummary summarize_incident(const Report& report, const Evidence& evidence);

template <typename T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

// The part of a file's name before its last slash, or ".".
std::string folder_of(std::string_view file);

}  // namespace dumpsleuth
