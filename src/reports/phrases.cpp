#include "src/reports/phrases.h"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>
#include <map>

#include "src/output/escape.h"

namespace dumpsleuth {
namespace {

std::string titled(std::string_view word, Certainty certainty) {
  std::string title(word);
  title.front() = static_cast<char>(std::toupper(title.front()));
  std::replace(title.begin(), title.end(), '-', ' ');
  return fmt::format("{} ({})", title, to_string(certainty));
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string timeout_text(const std::optional<std::int64_t>& milliseconds) {
  if (!milliseconds) return "?";
  if (*milliseconds < 0) return "none";
  // A setting is searched for by its value, so it is not rounded.
  return *milliseconds % 1000 == 0 ? fmt::format("{} s", *milliseconds / 1000) : fmt::format("{} ms", *milliseconds);
}

// What to give `heap inspect`: the heap's file, or the archive around it.
std::string heap_argument(const Document& document) {
  const std::string& name = document.report.heap->file;
  for (const std::string& path : document.paths) {
    if (name == path || name.starts_with(path + "/")) return shell_quoted(path.starts_with('-') ? "./" + path : path);
  }
  return "HEAP";
}

std::vector<std::string> pool_row(const ReportResource& pool, bool shows_leaks) {
  const std::string in_use = occupancy(pool);
  std::vector<std::string> row{
      pool.endpoint ? pool.type : pool.label,  // Without an endpoint, the label tells it apart.
      pool.endpoint.value_or("?"),
      in_use.empty() ? "?" : in_use,
      pool.holders ? with_commas(pool.holders->size()) : "?",
      with_commas(pool.waiters.size()),
      timeout_text(pool.max_wait_ms)};
  if (shows_leaks) row.push_back(pool.leaked ? std::to_string(*pool.leaked) : "?");
  return row;
}

void drop_unknown_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::any_of(table.rows.begin(), table.rows.end(), [&](auto& row) { return row[column] != "?"; })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
}

std::string utc_text(std::time_t seconds) {
  std::tm parts{};
  std::array<char, 64> text{};
  if (gmtime_r(&seconds, &parts) == nullptr) return {};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", &parts)};
}

// The time that the file itself states, or else that of its last change.
std::string capture_time(const Report& report, const InputFile& file) {
  for (const DumpSummary& dump : report.dumps) {
    if (dump.file == file.name && !dump.time.empty()) return dump.time;
  }
  if (report.heap && report.heap->file == file.name && report.heap->time_ms) {
    return utc_text(*report.heap->time_ms / 1000);
  }
  return file.modified ? utc_text(*file.modified) + " (modified)" : "unknown";
}

std::string sha256_of(std::string_view bytes) {
  sha256_ctx context{};
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

std::string headline(Verdict verdict, Certainty certainty) {
  // Certainty says nothing about a verdict that concludes nothing.
  return verdict == Verdict::Inconclusive ? "Inconclusive" : titled(to_string(verdict), certainty);
}

std::string headline(const ReportFinding& finding) {
  return finding.kind == FindingKind::Suspect ? "Suspect" : titled(to_string(finding.kind), finding.certainty);
}

std::string report_title(const Report& report) {
  return report.findings.empty() ? "No hang found" : report.findings.front().title;
}

std::string_view proof_title(const ReportFinding& finding) {
  return finding.certainty == Certainty::Proven ? "Proof" : "Evidence";
}

std::string thread_line(const Document& document, ThreadIndex index) {
  const ReportThread& thread = document.report.threads[index];
  std::string text = fmt::format("\"{}\"", thread.name);
  if (thread.id) text += fmt::format(" #{}", *thread.id);
  if (thread.waits_for) text += " waits for " + document.report.resources[*thread.waits_for].label;
  if (const std::string place = cited_line(document, thread.citation); !place.empty()) text += " [" + place + "]";
  return text;
}

std::string thread_census(const Report& report) {
  std::map<Role, std::size_t> counts;
  for (const ReportThread& thread : report.threads) ++counts[thread.role];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [role, count] : counts) parts.push_back(fmt::format("{} {}", with_commas(count), to_string(role)));
  if (parts.empty()) return "The evidence lists no threads.";
  return fmt::format("{}: {}.", counted(report.threads.size(), "thread"), fmt::join(parts, ", "));
}

std::string occupancy(const ReportResource& resource) {
  if (!resource.in_use && !resource.capacity) return {};
  const auto number = [](const std::optional<std::int64_t>& value) {
    return !value ? "?" : *value < 0 ? "unlimited" : with_commas(*value);
  };
  return fmt::format("{} of {}", number(resource.in_use), number(resource.capacity));
}

std::string cited_line(const Document& document, const Citation& citation) {
  if (citation.file.empty()) return {};
  const auto& dumps = document.report.dumps;
  const bool is_ambiguous = std::any_of(dumps.begin(), dumps.end(), [&](const DumpSummary& dump) {
    return dump.file != citation.file && base_name(dump.file) == base_name(citation.file);
  });
  const std::string_view file = is_ambiguous ? citation.file : base_name(citation.file);
  return citation.line == 0 ? std::string(file) : fmt::format("{}:{}", file, citation.line);
}

std::string address_text(ObjectId object) { return is_address(object) ? fmt::format("{:#x}", object) : ""; }

std::string check_command(const Document& document, const Citation& citation) {
  const auto& heap = document.report.heap;
  if (!is_address(citation.object) || !heap || heap->format == "mat") return {};
  return fmt::format("dumpsleuth heap inspect {} {}", heap_argument(document), address_text(citation.object));
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::size_t shown_count(const Document& document, std::size_t count, std::size_t most) {
  return document.verbose || count <= most + 1 ? count : most;
}

std::string and_more(std::size_t count, std::string_view noun) {
  return fmt::format("And {}.", counted(count, fmt::format("more {}", noun)));
}

std::vector<std::string> first_lines(const Document& document, std::span<const std::string> lines, std::size_t most,
                                     std::string_view noun) {
  std::vector<std::string> shown(lines.begin(), lines.begin() + shown_count(document, lines.size(), most));
  if (shown.size() < lines.size()) shown.push_back(and_more(lines.size() - shown.size(), noun));
  return shown;
}

PoolListing list_pools(const Document& document, std::size_t most) {
  const auto& resources = document.report.resources;
  std::vector<bool> is_troubled(resources.size());
  for (const ReportFinding& finding : document.report.findings) {
    for (const ResourceIndex index : finding.resources) is_troubled[index] = true;
  }
  PoolListing listing;
  std::size_t troubled = 0;
  bool shows_leaks = false;
  for (ResourceIndex index = 0; index < resources.size(); ++index) {
    const ReportResource& pool = resources[index];
    if (pool.kind != ResourceKind::Pool) continue;
    listing.pools.push_back(index);
    shows_leaks |= pool.leaked > 0;
    if (!pool.waiters.empty() || pool.leaked > 0) is_troubled[index] = true;
    troubled += is_troubled[index] ? 1 : 0;
  }
  std::stable_partition(listing.pools.begin(), listing.pools.end(), [&](auto index) { return is_troubled[index]; });

  const std::size_t total = listing.pools.size();
  std::size_t shown = shown_count(document, total, most);
  if (shown < total && troubled > 0) shown = std::min(shown, troubled);
  listing.pools.resize(shown);
  if (shown < total) {
    const std::string state = troubled > shown ? fmt::format("{} in trouble", troubled - shown) : "none with waiters";
    listing.left_out = fmt::format("And {}, {}.", counted(total - shown, "more pool"), state);
  }

  listing.table.columns = {{"Pool"}, {"Endpoint"}, {"In use", true}, {"Holders", true}, {"Waiters", true}, {"Timeout"}};
  if (shows_leaks) listing.table.columns.push_back({"Leaked", true});
  for (const auto index : listing.pools) listing.table.rows.push_back(pool_row(resources[index], shows_leaks));
  drop_unknown_columns(listing.table);
  return listing;
}

Table timeline_table(const std::vector<DumpSummary>& dumps) {
  Table table{{{"Dump"}, {"Time"}, {"After", true}, {"Waiting", true}, {"Working", true}, {"Idle", true}}, {}};
  for (const DumpSummary& dump : dumps) {
    table.rows.push_back({std::string(base_name(dump.file)), dump.time.empty() ? "?" : dump.time,
                          dump.seconds_after_first ? fmt::format("{:.0f} s", *dump.seconds_after_first) : "?",
                          with_commas(dump.waiting), with_commas(dump.working), with_commas(dump.idle)});
  }
  drop_unknown_columns(table);
  return table;
}

Table inputs_table(const Document& document) {
  Table table{{{"File"}, {"Time"}, {"Bytes", true}, {"SHA-256"}}, {}};
  for (const auto& [file, kind] : document.files) {
    if (kind == InputKind::Unrelated) continue;
    table.rows.push_back({file.name, capture_time(document.report, file), with_commas(file.stored.view.size()),
                          sha256_of(file.stored.view)});
  }
  return table;
}

}  // namespace dumpsleuth
