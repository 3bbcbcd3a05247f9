#include "src/batch/batch_reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "src/batch/stored.h"
#include "src/reports/phrases.h"

#include "src/wording/kinds.h"

namespace dumpsleuth {

std::string batch_json(const BatchDocument& document) { return write_batch_json(document.batch); }

std::string batch_census(const Batch& batch) {
  std::map<Verdict, std::size_t> counts;
  std::size_t unreadable = 0;
  for (const IncidentSummary& incident : batch.incidents)
    ++(incident.error.empty() ? counts[incident.verdict] : unreadable);
  std::vector<std::string> parts;
  parts.reserve(counts.size() + 1);
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", with_commas(count), to_string(verdict)));
  if (unreadable > 0) parts.push_back(with_commas(unreadable) + " unreadable");
  return fmt::format("{}: {}.", counted(batch.incidents.size(), "incident"), fmt::join(parts, ", "));
}

std::string cluster_share(const Batch& batch, const Cluster& cluster) {
  const std::size_t count = cluster.incidents.size();
  return fmt::format("{} of {} {} this {}", with_commas(count), counted(batch.incidents.size(), "incident"),
                     count == 1 ? "is" : "are", noun_of(cluster.finding->kind));
}

std::string cluster_label(const Cluster& cluster) {
  const FindingSummary& finding = *cluster.finding;
  return fmt::format("{}, {}{}", finding.fingerprint, to_string(finding.certainty),
                     finding.in_baseline ? ", in the baseline" : "");
}

std::string cluster_members(const Cluster& cluster, std::size_t most) {
  std::vector<std::string_view> names;
  for (const IncidentSummary* incident : cluster.incidents) {
    if (names.size() < most) names.emplace_back(incident->name);
  }
  const std::size_t others = cluster.incidents.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "),
                     others > 0 ? fmt::format(" and {} more", with_commas(others)) : "");
}

std::string outcome_of(const IncidentSummary& incident) {
  return incident.error.empty() ? headline(incident.verdict, incident.certainty) : "Unreadable";
}

std::vector<const IncidentSummary*> worst_first(const Batch& batch) {
  std::vector<const IncidentSummary*> order;
  order.reserve(batch.incidents.size());
  for (const IncidentSummary& incident : batch.incidents) order.push_back(&incident);
  std::stable_sort(order.begin(), order.end(), [](const IncidentSummary* a, const IncidentSummary* b) {
    return std::pair(a->error.empty(), a->verdict) < std::pair(b->error.empty(), b->verdict);
  });
  return order;
}

}  // namespace dumpsleuth
