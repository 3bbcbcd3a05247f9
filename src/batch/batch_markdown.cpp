#include <fmt/core.h>

#include "src/batch/batch_reports.h"
#include "src/output/escape.h"
#include "src/output/markdown.h"

namespace dumpsleuth {
namespace {

// There are four sections, and GitHub refuses a step summary of more than 1 MiB.
constexpr std::size_t kSectionBytes = 240'000;
constexpr std::size_t kMembersInSummary = 5;

// A section of as many items as fit. `head` comes before them.
template <typename Items, typename Write>
std::string markdown_section(std::string_view title, std::string_view head, const Items& items, const Write& write) {
  if (items.empty()) return {};
  std::string out = fmt::format("\n## {}\n\n{}", title, head);
  std::size_t left = items.size();
  for (const auto& item : items) {
    const std::string text = write(item);
    if (out.size() + text.size() > kSectionBytes) break;
    out += text;
    --left;
  }
  return left == 0 ? out : fmt::format("{}\nAnd {} more; the JSON report has them all.\n", out, with_commas(left));
}

std::string cluster_markdown(const Batch& batch, const Cluster& cluster) {
  const FindingSummary& finding = *cluster.finding;
  std::string out = fmt::format("1. **{}:** {} ({})\n", cluster_share(batch, cluster), markdown_escaped(finding.title),
                                markdown_escaped(cluster_label(cluster)));
  for (const std::string& text : {finding.cause, finding.advice, "In " + cluster_members(cluster, kMembersInSummary)}) {
    if (!text.empty()) out += fmt::format("   - {}\n", markdown_escaped(text));
  }
  return out;
}

std::string incident_row(const IncidentSummary* incident) {
  return fmt::format("| {} | {} | {} |\n", markdown_escaped(incident->name), outcome_of(*incident),
                     markdown_escaped(incident->error.empty() ? incident->summary : incident->error));
}

}  // namespace

std::string batch_markdown(const BatchDocument& document) {
  const Batch& batch = document.batch;
  std::string out = fmt::format("# JVM hangs\n\n{}\n", batch_census(batch));
  out += markdown_section("Findings", "", ranked_clusters(batch),
                          [&](const Cluster& cluster) { return cluster_markdown(batch, cluster); });
  out += markdown_section("Incidents", "| Incident | Verdict | Summary |\n| --- | --- | --- |\n", worst_first(batch),
                          incident_row);
  out += markdown_section("Stale baseline entries", "", batch.stale, [](const BaselineEntry& entry) {
    return fmt::format("- {} {}\n", markdown_code(entry.fingerprint), markdown_escaped(entry.title));
  });
  return out + markdown_section("Skipped files", "", batch.skipped, [](const SkippedFile& entry) {
           return fmt::format("- {}: {}\n", markdown_code(entry.file), markdown_escaped(entry.reason));
         });
}

}  // namespace dumpsleuth
