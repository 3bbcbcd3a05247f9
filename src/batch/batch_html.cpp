#include <fmt/core.h>

#include "src/batch/batch_reports.h"
#include "src/output/escape.h"
#include "src/output/html.h"

namespace dumpsleuth {
namespace {

std::string_view tone_of(const FindingSummary& finding) {
  return finding.in_baseline ? "idle" : to_string(finding.severity);
}

// To the full report, or else to the incident's entry on this page.
std::string incident_link(const Batch& batch, const IncidentSummary& incident) {
  const std::string entry = fmt::format("#incident-{}", &incident - batch.incidents.data());
  return fmt::format(R"(<a href="{}">{}</a>)", incident.page.empty() ? entry : markup_escaped(incident.page),
                     markup_escaped(incident.name));
}

std::string cluster_html(const Batch& batch, const Cluster& cluster) {
  const FindingSummary& finding = *cluster.finding;
  std::string links;
  for (const IncidentSummary* incident : cluster.incidents) links += incident_link(batch, *incident) + "<br>\n";
  return fmt::format("<details class=\"searchable {}\"><summary>{}{}</summary>\n{}{}{}<p>{}</p></details>\n",
                     tone_of(finding), element("b", cluster_share(batch, cluster) + ":"),
                     element("span", finding.title), element("p", finding.cause), element("p", finding.advice),
                     element("p", cluster_label(cluster), "faint"), links);
}

std::string incident_html(const Batch& batch, const IncidentSummary& incident) {
  const std::string_view tone = !incident.error.empty()     ? "error"
                                : incident.findings.empty() ? "healthy"
                                                            : tone_of(incident.findings.front());
  std::string body = element("p", incident.error);
  if (incident.findings.empty()) body += element("p", incident.summary);
  for (const FindingSummary& finding : incident.findings) {
    body += element("p", finding.summary + " " + finding.cause) + element("p", finding.fingerprint, "faint");
  }
  for (const std::string& file : incident.files) body += element("div", file, "faint");
  return fmt::format("<details class=\"searchable {}\"><summary id=\"incident-{}\">{}{}</summary>\n{}</details>\n",
                     tone, &incident - batch.incidents.data(), element("b", outcome_of(incident)),
                     incident_link(batch, incident), body);
}

}  // namespace

std::string batch_html(const BatchDocument& document) {
  const Batch& batch = document.batch;
  std::string body = element("h1", batch_census(batch)) + search_box("Search findings and incidents");
  const std::vector<Cluster> clusters = ranked_clusters(batch);
  if (!clusters.empty()) body += element("h2", "Findings");
  for (const Cluster& cluster : clusters) body += cluster_html(batch, cluster);
  body += element("h2", "Incidents");
  for (const IncidentSummary* incident : worst_first(batch)) body += incident_html(batch, *incident);

  Table stale{{{"Fingerprint"}, {"Title"}}, {}};
  for (const auto& [fingerprint, title] : batch.stale) stale.rows.push_back({fingerprint, title});
  if (!stale.rows.empty()) body += element("h2", "Stale baseline entries") + html_table(stale);
  Table skipped{{{"File"}, {"Reason"}}, {}};
  for (const auto& [reason, file] : batch.skipped) skipped.rows.push_back({file, reason});
  if (!skipped.rows.empty()) body += element("h2", "Skipped files") + html_table(skipped);
  return html_page("JVM hangs", body);
}

}  // namespace dumpsleuth
