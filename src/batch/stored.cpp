#include "src/batch/stored.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "parsers/error.h"
#include "parsers/json_document.h"
#include "src/output/json.h"

namespace dumpsleuth {
namespace {

constexpr int kStoredSchema = 1;

Json finding_json(const FindingSummary& finding) {
  return {{"kind", to_string(finding.kind)},
          {"severity", to_string(finding.severity)},
          {"certainty", to_string(finding.certainty)},
          {"fingerprint", finding.fingerprint},
          {"aliases", finding.aliases},
          {"in_baseline", finding.in_baseline},
          {"title", finding.title},
          {"summary", finding.summary},
          {"cause", finding.cause},
          {"advice", finding.advice.empty() ? Json::array() : Json::array({{{"text", finding.advice}}})}};
}

Json incident_json(const IncidentSummary& incident) {
  const auto if_read = [&](std::string_view text) { return incident.was_analysed() ? Json(text) : Json(); };
  Json entry{{"name", incident.name},
             {"files", incident.files},
             {"error", incident.error.empty() ? Json() : Json(incident.error)},
             {"incomplete", incident.blind_spot.empty() ? Json() : Json(incident.blind_spot)},
             {"verdict", if_read(to_string(incident.verdict))},
             {"certainty", if_read(to_string(incident.certainty))},
             {"summary", if_read(incident.summary)},
             {"findings", Json::array()}};
  for (const FindingSummary& finding : incident.findings) entry["findings"].push_back(finding_json(finding));
  return entry;
}

Json cluster_json(const Cluster& cluster) {
  Json entry = finding_json(*cluster.finding);
  for (const IncidentSummary* incident : cluster.incidents) entry["incidents"].push_back(incident->name);
  return entry;
}

// The value, up to `last`, that is written as this word.
template <typename Enum>
Enum from_word(const nlohmann::json& word, Enum last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (to_string(static_cast<Enum>(number)) == word.get_ref<const std::string&>()) return static_cast<Enum>(number);
  }
  throw std::invalid_argument(fmt::format("unknown word {}", word.dump()));
}

FindingSummary read_finding(const nlohmann::json& entry) {
  const nlohmann::json& advice = entry.at("advice");
  const std::optional<FindingKind> kind = finding_kind_named(entry.at("kind").get<std::string>());
  if (!kind) throw std::invalid_argument(fmt::format("unknown word {}", entry.at("kind").dump()));
  return {.kind = *kind,
          .severity = from_word(entry.at("severity"), Severity::Warning),
          .certainty = from_word(entry.at("certainty"), Certainty::Likely),
          .fingerprint = entry.at("fingerprint"),
          .aliases = entry.value("aliases", std::vector<std::string>()),
          .title = entry.at("title"),
          .summary = entry.at("summary"),
          .cause = entry.at("cause"),
          .advice = advice.empty() ? "" : advice.at(0).at("text").get<std::string>()};
}

IncidentSummary read_incident(const nlohmann::json& entry) {
  IncidentSummary incident;
  entry.at("files").get_to(incident.files);
  if (incident.files.empty()) throw std::invalid_argument("an incident has no files");
  std::sort(incident.files.begin(), incident.files.end());
  if (entry.contains("incomplete") && !entry["incomplete"].is_null()) {
    // Whether that is an error depends on the baseline of this run.
    incident.blind_spot = entry["incomplete"];
  } else if (entry.contains("error") && !entry["error"].is_null()) {
    incident.error = entry["error"];
    return incident;
  }
  incident.verdict = from_word(entry.at("verdict"), Verdict::Healthy);
  incident.certainty = from_word(entry.at("certainty"), Certainty::Likely);
  incident.summary = entry.at("summary");
  for (const auto& finding : entry.at("findings")) incident.findings.push_back(read_finding(finding));
  return incident;
}

void check_schema(const nlohmann::json& root) {
  const nlohmann::json& schema = root.at("schema");
  if (!schema.is_number()) throw std::invalid_argument("its schema is not a number");
  if (schema == kStoredSchema) return;
  throw std::invalid_argument(
      fmt::format("it has schema {}, and this version reads schema {}", schema.dump(), kStoredSchema));
}

// Gives the parsed text to `read`, and turns its complaints into an InputError.
template <typename Read>
auto read_stored(const std::string& file_name, std::string_view text, std::string_view what, const Read& read) {
  const nlohmann::json root = parse_json_document(file_name, text);
  try {
    return read(root);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    if (cause.starts_with("[json.")) cause.remove_prefix(cause.find(' ') + 1);
    throw InputError(file_name, fmt::format("is not a usable {}: {}", what, cause));
  }
}

}  // namespace

std::string write_batch_json(const Batch& batch) {
  Json root{{"schema", kStoredSchema},
            {"clusters", Json::array()},
            {"incidents", Json::array()},
            {"stale", Json::array()},
            {"skipped", Json::array()}};
  for (const Cluster& cluster : ranked_clusters(batch)) root["clusters"].push_back(cluster_json(cluster));
  for (const IncidentSummary& incident : batch.incidents) root["incidents"].push_back(incident_json(incident));
  for (const auto& [fingerprint, title] : batch.stale) {
    root["stale"].push_back({{"fingerprint", fingerprint}, {"title", title}});
  }
  for (const auto& [reason, file] : batch.skipped) root["skipped"].push_back({{"file", file}, {"reason", reason}});
  return json_text(root);
}

std::optional<Batch> read_earlier_report(const std::string& file_name, std::string_view text) {
  const auto mentions = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  if (!text.starts_with('{') || !mentions("\"schema\"")) return {};
  // These come first, so they are also in a report that was cut short.
  constexpr std::size_t kHead = 64;
  const std::string_view head = text.substr(0, kHead);
  const bool starts_as_report = head.find("\"clusters\"") != head.npos || head.find("\"verdict\"") != head.npos;
  if (!starts_as_report && !mentions("\"incidents\"") && !(mentions("\"verdict\"") && mentions("\"findings\"")))
    return {};

  return read_stored(file_name, text, "report", [](const nlohmann::json& root) -> std::optional<Batch> {
    if (!root.contains("schema") || !(root.contains("clusters") || root.contains("dumps"))) return {};
    check_schema(root);
    Batch batch;
    if (root.contains("dumps")) {
      batch.earlier.push_back(read_incident(root));
      return batch;
    }
    for (const auto& incident : root.at("incidents")) batch.earlier.push_back(read_incident(incident));
    for (const auto& entry : root.at("skipped")) batch.skipped.push_back({entry.at("reason"), entry.at("file")});
    return batch;
  });
}

bool is_unwritten_report(const InputFile& file) {
  constexpr std::size_t kShorterThanAnyReport = 64;
  const std::string_view text = file.content.view;
  if (!file.name.ends_with(".json") || text.size() > kShorterThanAnyReport) return false;
  return text.find_first_not_of(" \t\r\n") == text.npos || (text.starts_with('{') && text.find('}') == text.npos);
}

std::string write_baseline(const Batch& batch) {
  // In the order of the fingerprints, so that a file under version control changes little.
  std::vector<Cluster> clusters = ranked_clusters(batch);
  std::sort(clusters.begin(), clusters.end(),
            [](const Cluster& a, const Cluster& b) { return a.finding->fingerprint < b.finding->fingerprint; });
  Json root{{"schema", kStoredSchema}, {"baseline", Json::array()}};
  for (const Cluster& cluster : clusters) {
    root["baseline"].push_back({{"fingerprint", cluster.finding->fingerprint}, {"title", cluster.finding->title}});
  }
  return json_text(root);
}

std::vector<BaselineEntry> read_baseline(const InputFile& file) {
  return read_stored(file.name, as_text(file).view, "baseline", [](const nlohmann::json& root) {
    if (!root.contains("baseline")) throw std::invalid_argument("make one with --write-baseline");
    check_schema(root);
    std::vector<BaselineEntry> entries;
    for (const auto& entry : root["baseline"]) entries.push_back({entry.at("fingerprint"), entry.value("title", "")});
    return entries;
  });
}

}  // namespace dumpsleuth
