#include "src/batch/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "src/blind_spot.h"

namespace dumpsleuth {
namespace {

// Paths alone do not tell: containers give every JVM the same process id, and so its dumps the same folder.
bool says_the_same(const IncidentSummary& a, const IncidentSummary& b) {
  // An earlier release words a hang otherwise, and knows it by a fingerprint that is now an alias.
  if (!a.findings.empty() && !b.findings.empty() && b.findings.front().fingerprint.starts_with("v1-")) {
    return a.findings.front().is_known_as(b.findings.front().fingerprint);
  }
  const auto is_same = [](const FindingSummary& x, const FindingSummary& y) { return x.fingerprint == y.fingerprint; };
  return std::tie(a.error, a.blind_spot, a.verdict) == std::tie(b.error, b.blind_spot, b.verdict) &&
         (a.findings.empty() || a.summary == b.summary) && std::ranges::equal(a.findings, b.findings, is_same);
}

// An incident is called after its folder when it is alone there, and otherwise after its first file.
void name_incidents(std::vector<IncidentSummary>& incidents) {
  const auto home = [](const IncidentSummary& incident) {
    return folder_of(*std::min_element(incident.files.begin(), incident.files.end(), [](auto& a, auto& b) {
      return std::count(a.begin(), a.end(), '/') < std::count(b.begin(), b.end(), '/');
    }));
  };
  std::map<std::string, int> neighbours;
  for (const IncidentSummary& incident : incidents) neighbours[home(incident)] += incident.error.empty() ? 1 : 0;
  std::map<std::string, int> uses;  // Reports from different machines can have the same paths.
  for (IncidentSummary& incident : incidents) {
    const std::string folder = home(incident);
    const bool is_alone = incident.error.empty() && neighbours[folder] == 1 && folder != ".";
    incident.name = is_alone ? folder : incident.files.front();
    if (const int use = ++uses[incident.name]; use > 1) incident.name += fmt::format(" ({})", use);
  }
}

auto rank_of(const Cluster& cluster) {
  const FindingSummary& finding = *cluster.finding;
  return std::tuple(finding.in_baseline, finding.severity, verdict_of(finding.kind) == Verdict::Inconclusive,
                    -std::ssize(cluster.incidents), finding.kind, finding.certainty,
                    std::string_view(cluster.incidents.front()->name));
}

}  // namespace

bool IncidentSummary::counts_as_failure(FailOn threshold) const {
  return std::any_of(findings.begin(), findings.end(), [&](auto& one) { return one.counts_as_failure(threshold); });
}

void Batch::absorb(Batch other) {
  move_all(other.incidents, incidents);
  move_all(other.earlier, earlier);
  move_all(other.skipped, skipped);
}

void Batch::settle() {
  // A report that lies beside its dumps must not make them count twice.
  std::multimap<std::string_view, const IncidentSummary*> analysed;
  for (const IncidentSummary& incident : incidents) {
    for (const std::string& file : incident.files) analysed.emplace(file, &incident);
  }
  std::erase_if(earlier, [&](const IncidentSummary& incident) {
    const auto [first, end] = analysed.equal_range(incident.files.front());
    return std::any_of(first, end, [&](const auto& entry) { return says_the_same(*entry.second, incident); });
  });
  move_all(earlier, incidents);

  std::stable_sort(incidents.begin(), incidents.end(), [](const IncidentSummary& a, const IncidentSummary& b) {
    return std::tie(a.files, a.summary) < std::tie(b.files, b.summary);
  });
  name_incidents(incidents);
  std::stable_sort(incidents.begin(), incidents.end(), [](auto& a, auto& b) { return a.name < b.name; });
  std::sort(skipped.begin(), skipped.end(),
            [](auto& a, auto& b) { return std::tie(a.reason, a.file) < std::tie(b.reason, b.file); });
  skipped.erase(std::unique(skipped.begin(), skipped.end()), skipped.end());
}

void Batch::apply_baseline(const std::vector<BaselineEntry>& baseline) {
  std::map<std::string_view, bool> was_seen;
  for (const BaselineEntry& entry : baseline) was_seen[entry.fingerprint] = false;
  for (IncidentSummary& incident : incidents) {
    for (FindingSummary& finding : incident.findings) {
      const auto accept = [&](const std::string& name) {
        if (const auto entry = was_seen.find(name); entry != was_seen.end()) finding.in_baseline = entry->second = true;
      };
      accept(finding.fingerprint);
      std::ranges::for_each(finding.aliases, accept);
    }
  }
  former_entries_used =
      std::ranges::count_if(was_seen, [](const auto& entry) { return entry.second && entry.first.starts_with("v1-"); });
  std::copy_if(baseline.begin(), baseline.end(), std::back_inserter(stale),
               [&](const BaselineEntry& entry) { return !was_seen.at(entry.fingerprint); });
}

void Batch::fail_blind_incidents(FailOn threshold) {
  for (IncidentSummary& incident : incidents) {
    if (!incident.blind_spot.empty() && !incident.counts_as_failure(reported(threshold)))
      incident.error = incident.blind_spot;
  }
}

std::vector<Cluster> ranked_clusters(const Batch& batch) {
  std::map<std::string_view, Cluster> by_fingerprint;
  for (const IncidentSummary& incident : batch.incidents) {
    for (const FindingSummary& finding : incident.findings) {
      Cluster& cluster = by_fingerprint[finding.fingerprint];
      if (cluster.finding == nullptr || finding.certainty < cluster.finding->certainty) cluster.finding = &finding;
      if (cluster.incidents.empty() || cluster.incidents.back() != &incident) cluster.incidents.push_back(&incident);
    }
  }
  std::vector<Cluster> clusters;
  clusters.reserve(by_fingerprint.size());
  for (auto& [fingerprint, cluster] : by_fingerprint) clusters.push_back(std::move(cluster));
  std::stable_sort(clusters.begin(), clusters.end(), [](auto& a, auto& b) { return rank_of(a) < rank_of(b); });
  return clusters;
}

IncidentSummary summarize_incident(const Report& report, const Evidence& evidence) {
  IncidentSummary incident{.blind_spot = blind_spot_of(evidence),
                           .verdict = report.verdict,
                           .certainty = report.certainty,
                           .summary = report.summary};
  for (const EvidenceFile& entry : evidence.files) incident.files.push_back(entry.file.name);
  std::sort(incident.files.begin(), incident.files.end());
  incident.files.erase(std::unique(incident.files.begin(), incident.files.end()), incident.files.end());
  for (const ReportFinding& finding : report.findings) {
    incident.findings.push_back({finding.kind, finding.severity, finding.certainty, finding.fingerprint,
                                 finding.aliases, finding.title, finding.summary, finding.cause,
                                 finding.advice.empty() ? "" : finding.advice.front().text});
  }
  return incident;
}

std::string folder_of(std::string_view file) {
  const std::size_t slash = file.rfind('/');
  return std::string(slash == std::string_view::npos ? "." : file.substr(0, std::max<std::size_t>(slash, 1)));
}

}  // namespace dumpsleuth
