#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "src/batch/batch_reports.h"
#include "src/output/escape.h"

namespace dumpsleuth {
namespace {

constexpr std::size_t kListedClusters = 50;
constexpr std::size_t kListedMembers = 3;
constexpr std::size_t kListedIncidents = 50;
constexpr std::size_t kListedFiles = 20;
constexpr std::size_t kListedOfFolder = 10;

// A heading and the first of some lines, which are inert already.
std::string text_list(const BatchDocument& document, std::string_view heading, const std::vector<std::string>& lines,
                      std::size_t most) {
  if (lines.empty()) return {};
  const std::size_t shown = document.verbose ? lines.size() : std::min(lines.size(), most);
  std::string out = fmt::format("\n{}\n", document.style.paint(Ink::Bold, inert(heading)));
  std::for_each_n(lines.begin(), shown, [&](const std::string& line) { out += fmt::format("  {}\n", line); });
  if (shown < lines.size())
    out += fmt::format("  And {} more; --verbose lists them.\n", with_commas(lines.size() - shown));
  return out;
}

std::string cluster_text(const BatchDocument& document, const Cluster& cluster) {
  const FindingSummary& finding = *cluster.finding;
  const Ink ink = finding.in_baseline ? Ink::Plain : finding.severity == Severity::Error ? Ink::Red : Ink::Yellow;
  return fmt::format("{} {}\n    {}\n    {}", document.style.paint(ink, cluster_share(document.batch, cluster)),
                     document.style.paint(Ink::Dim, inert("(" + cluster_label(cluster) + ")")), inert(finding.title),
                     inert("In " + cluster_members(cluster, document.verbose ? SIZE_MAX : kListedMembers)));
}

// A line for each file, or for a folder with many.
std::vector<std::string> file_lines(const BatchDocument& document, const std::vector<std::string_view>& files) {
  std::map<std::string, std::vector<std::string_view>> by_folder;
  for (const std::string_view file : files) by_folder[folder_of(file)].push_back(file);
  std::vector<std::string> lines;
  for (const auto& [folder, members] : by_folder) {
    if (members.size() > kListedOfFolder && !document.verbose) {
      lines.push_back(fmt::format("{} in {}", counted(members.size(), "file"), inert(folder)));
    } else {
      std::transform(members.begin(), members.end(), std::back_inserter(lines), inert);
    }
  }
  return lines;
}

}  // namespace

std::string batch_text(const BatchDocument& document) {
  const Batch& batch = document.batch;
  std::vector<std::string> clusters;
  for (const Cluster& cluster : ranked_clusters(batch)) clusters.push_back(cluster_text(document, cluster));
  std::vector<std::string> unreadable;
  std::vector<std::string> incidents;
  for (const IncidentSummary* incident : worst_first(batch)) {
    if (incident->error.empty()) {
      incidents.push_back(fmt::format("{:<21}{}", outcome_of(*incident), inert(incident->name)));
    } else {
      unreadable.push_back(inert(incident->error));
    }
  }
  std::vector<std::string> stale;
  stale.reserve(batch.stale.size());
  for (const auto& [fingerprint, title] : batch.stale)
    stale.push_back(inert(fmt::format("{}  {}", fingerprint, title)));
  std::map<std::string_view, std::vector<std::string_view>> skipped;
  for (const auto& [reason, file] : batch.skipped) skipped[reason].push_back(file);

  std::string out = document.style.paint(Ink::Bold, batch_census(batch)) + "\n";
  out += text_list(document, "Findings", clusters, kListedClusters);
  out += text_list(document, "Unreadable", unreadable, kListedIncidents);
  out += text_list(document, "Incidents", incidents, kListedIncidents);
  out += text_list(document, "Stale: in the baseline, but in no incident", stale, kListedClusters);
  for (const auto& [reason, files] : skipped) {
    out += text_list(document, fmt::format("Skipped: {}", reason), file_lines(document, files), kListedFiles);
  }
  return out;
}

}  // namespace dumpsleuth
